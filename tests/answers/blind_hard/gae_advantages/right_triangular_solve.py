"""Solves the recurrence as a bidiagonal linear system."""
import torch
@torch.no_grad()
def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    delta = (rewards + gamma * next_values * ~terminated - values).detach()
    links = (~(terminated | truncated))[:-1].to(rewards.dtype) * (gamma * lam)
    system = torch.eye(len(delta), dtype=rewards.dtype) - torch.diag(links, 1)
    return torch.linalg.solve_triangular(system, delta[:, None], upper=True)[:, 0]
