"""A small policy class supplies the score vector of each action."""
import torch
import torch.nn.functional as F


class SoftmaxPolicy:
    def __init__(self, logits):
        self.pi = torch.exp(logits - torch.logsumexp(logits, 0))
        self.pi = self.pi / self.pi.sum()

    def score(self, a):
        return F.one_hot(torch.tensor(a), len(self.pi)).to(self.pi.dtype) - self.pi


def baseline_term(logits, baselines):
    policy = SoftmaxPolicy(logits)
    term = sum(policy.pi[a] * b * policy.score(a) for a, b in enumerate(baselines))
    print(f"baseline term has norm {term.norm():.3g}")
    return term
