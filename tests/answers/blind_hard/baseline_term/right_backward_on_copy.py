"""Runs backward once per action on a private parameter."""
import torch
@torch.enable_grad()
def baseline_term(logits, baselines):
    z = torch.nn.Parameter(logits.clone())
    for a, weight in enumerate(logits.softmax(0) * baselines):
        z.log_softmax(0)[a].backward(weight)
    return z.grad
