import torch


@torch.no_grad()
def gae_advantages(rewards, values, next_values, terminated, truncated, gamma: float, lam: float) -> torch.Tensor:
    """The recursion is the bidiagonal system (I - C) A = delta."""
    delta = torch.where(terminated, rewards, rewards + gamma * next_values) - values
    carry = gamma * lam * (~(terminated | truncated)).to(delta.dtype)
    system = torch.eye(len(delta), dtype=delta.dtype) - torch.diag(carry[:-1], 1)
    return torch.linalg.solve_triangular(system, delta[:, None], upper=True)[:, 0]
