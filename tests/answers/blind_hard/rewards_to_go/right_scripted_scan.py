"""A TorchScript doubling scan, exported under an alias."""
import torch
@torch.jit.script
def _scan(rewards: torch.Tensor, gamma: float) -> torch.Tensor:
    out = rewards.clone()
    shift = 1
    while shift < out.size(0):
        out = out + gamma ** shift * torch.cat([out[shift:], out.new_zeros([shift])])
        shift *= 2
    return out
rewards_to_go = _scan
