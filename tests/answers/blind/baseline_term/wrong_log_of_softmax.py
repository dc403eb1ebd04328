"""Takes the log of softmax, so an underflowed probability gives NaN."""
import torch


def baseline_term(logits, baselines):
    z = logits.clone().requires_grad_()
    pi = torch.softmax(z, 0)
    return torch.autograd.grad((pi.detach() * baselines * pi.log()).sum(), z)[0]
