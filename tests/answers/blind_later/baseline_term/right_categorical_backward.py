import torch
from torch.distributions import Categorical


def baseline_term(logits: torch.Tensor, baselines: torch.Tensor) -> torch.Tensor:
    with torch.enable_grad():
        theta = torch.nn.Parameter(logits.clone())
        dist = Categorical(logits=theta)
        surrogate = (dist.probs.detach() * baselines * dist.log_prob(dist.enumerate_support())).sum()
        surrogate.backward()
    return theta.grad
