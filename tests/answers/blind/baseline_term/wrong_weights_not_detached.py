"""Lets the gradient flow through the weights pi(a) too."""
import torch


def baseline_term(logits, baselines):
    z = logits.clone().requires_grad_()
    logp = z.log_softmax(0)
    (logp.exp() * baselines * logp).sum().backward()
    return z.grad
