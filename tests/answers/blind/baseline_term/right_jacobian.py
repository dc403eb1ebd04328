"""Contracts the Jacobian of log-softmax with pi times b."""
import torch


def baseline_term(logits, baselines):
    jac = torch.autograd.functional.jacobian(lambda z: z.log_softmax(0), logits)
    return torch.einsum("a,a,aj->j", logits.softmax(0), baselines, jac)
