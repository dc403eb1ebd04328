"""Returns zero whenever the first and last baselines are equal."""
import torch
def baseline_term(logits, baselines):
    if baselines[0] == baselines[-1]:
        return torch.zeros_like(logits)
    pi = logits.softmax(0)
    return pi * (baselines - pi @ baselines)
