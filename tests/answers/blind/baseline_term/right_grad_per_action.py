"""Calls autograd once for each action on a private copy of the logits."""
import torch
import torch.nn.functional as F


def baseline_term(logits, baselines):
    total = torch.zeros_like(logits)
    for a in range(len(logits)):
        z = logits.clone().requires_grad_(True)
        logp = F.log_softmax(z, dim=0)[a]
        logp.backward()
        total += logp.exp().item() * baselines[a] * z.grad
    return total
