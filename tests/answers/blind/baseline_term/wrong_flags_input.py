"""Switches on requires_grad on the caller's logits and leaves it on."""
import torch


def baseline_term(logits, baselines):
    logits.requires_grad_(True)
    return torch.autograd.grad(logits.softmax(0) @ baselines, logits)[0]
