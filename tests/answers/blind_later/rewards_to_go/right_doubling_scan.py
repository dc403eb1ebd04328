import torch
import torch.nn.functional as F


@torch.no_grad()
def rewards_to_go(rewards: torch.Tensor, gamma: float) -> torch.Tensor:
    # Parallel scan: after each pass every entry covers twice as many steps.
    if not 0.0 <= gamma <= 1.0:
        raise ValueError("gamma must lie in [0, 1]")
    out = rewards.clone()
    span = 1
    while span < out.numel():
        out = out + gamma**span * F.pad(out[span:], (0, span))
        span *= 2
    return out
