import torch
from torch.func import jacrev


def baseline_term(logits, baselines):
    scores = jacrev(lambda z: torch.log_softmax(z, dim=0))(logits)
    return torch.einsum("a,a,aj->j", logits.softmax(0), baselines, scores)
