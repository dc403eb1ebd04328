"""Finds each action by its logit's value, so tied logits share one index."""
import torch
def baseline_term(logits, baselines):
    z, pi = logits.tolist(), logits.softmax(0)
    out = torch.zeros_like(logits)
    for logit, p, b in zip(z, pi, baselines):
        score = -pi
        score[z.index(logit)] += 1
        out += p * b * score
    return out
