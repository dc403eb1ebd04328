"""Multiplies the baselines by the Hessian of logsumexp, in float64."""
import torch
def baseline_term(logits, baselines):
    z = logits.double() - logits.max().double()
    return torch.autograd.functional.vhp(lambda x: x.logsumexp(0), z, baselines.double())[1].to(logits.dtype)
