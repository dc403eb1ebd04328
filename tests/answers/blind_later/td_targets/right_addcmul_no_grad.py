import torch


@torch.no_grad()
def td_targets(rewards: torch.Tensor, next_values: torch.Tensor, terminated: torch.Tensor, gamma: float) -> torch.Tensor:
    return torch.addcmul(rewards, next_values, (~terminated).to(rewards), value=gamma)
