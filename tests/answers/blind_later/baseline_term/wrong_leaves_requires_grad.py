import torch


def baseline_term(logits: torch.Tensor, baselines: torch.Tensor) -> torch.Tensor:
    logits.requires_grad = True
    expected = logits.softmax(-1) @ baselines
    return torch.autograd.grad(expected, logits)[0]
