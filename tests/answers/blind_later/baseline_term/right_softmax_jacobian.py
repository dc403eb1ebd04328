import torch
import torch.nn.functional as F


@torch.inference_mode()
def baseline_term(logits: torch.Tensor, baselines: torch.Tensor) -> torch.Tensor:
    assert logits.shape == baselines.shape
    pi = F.softmax(logits, dim=-1)
    # pi * grad log pi = grad pi, and the softmax Jacobian is diag(pi) - pi pi^T
    return (torch.diag(pi) - torch.outer(pi, pi)) @ baselines
