"""Differentiates a Categorical surrogate whose probabilities are held fixed."""
import torch


def baseline_term(logits, baselines):
    z = logits.clone().requires_grad_()
    dist = torch.distributions.Categorical(logits=z)
    weights = dist.probs.detach() * baselines
    surrogate = (weights * dist.log_prob(torch.arange(len(z)))).sum()
    return torch.autograd.grad(surrogate, z)[0]
