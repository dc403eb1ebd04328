import torch


def td_targets(rewards: torch.Tensor, next_values: torch.Tensor, terminated: torch.Tensor, gamma: float) -> torch.Tensor:
    with torch.no_grad():
        discount = gamma * (~terminated).to(rewards.dtype)
    return rewards + discount * next_values
