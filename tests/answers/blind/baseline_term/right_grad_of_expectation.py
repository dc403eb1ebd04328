"""Differentiates the expected baseline, since pi times grad log pi is grad pi."""
import torch


@torch.enable_grad()
def baseline_term(logits, baselines):
    z = logits.detach().requires_grad_()
    (grad,) = torch.autograd.grad((z.softmax(0) * baselines).sum(), z)
    return grad
