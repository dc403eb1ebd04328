import torch

MAX_STEPS = 500  # CartPole-v1


def rewards_to_go(rewards: torch.Tensor, gamma: float) -> torch.Tensor:
    weights = gamma ** torch.arange(MAX_STEPS, dtype=rewards.dtype)
    out = torch.empty_like(rewards)
    for t in range(len(rewards)):
        window = rewards[t : t + MAX_STEPS]
        out[t] = window @ weights[: len(window)]
    return out
