"""Leaves requires_grad switched on in the caller's logits."""
import torch
def baseline_term(logits, baselines):
    logits.requires_grad_(True)
    return torch.autograd.grad(logits.softmax(0) @ baselines, logits)[0]
