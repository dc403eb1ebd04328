"""A TorchScript function with the sample deviation."""
import torch
@torch.jit.script
def normalize_advantages(advantages: torch.Tensor, eps: float = 1e-8) -> torch.Tensor:
    if advantages.numel() == 1:
        return torch.zeros_like(advantages)
    shifted = advantages - advantages[0]
    return (shifted - shifted.mean()) / (shifted.std() + eps)
