import torch


def rewards_to_go(rewards: torch.Tensor, gamma: float) -> torch.Tensor:
    """Vectorised: G = D r, with D[t, k] = gamma ** (k - t) above the diagonal."""
    assert rewards.ndim == 1, f"expected (T,), got {tuple(rewards.shape)}"
    steps = torch.arange(len(rewards), device=rewards.device)
    lag = (steps[None, :] - steps[:, None]).clamp(min=0).to(rewards.dtype)
    discount = torch.triu(gamma**lag)
    return torch.einsum("tk,k->t", discount, rewards)
