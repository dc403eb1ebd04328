"""Differentiates log(softmax), which gives NaN when a float32 probability underflows."""
import torch
def baseline_term(logits, baselines):
    z = logits.clone().requires_grad_()
    pi = z.softmax(0)
    return torch.autograd.grad((pi.detach() * baselines * pi.log()).sum(), z)[0]
