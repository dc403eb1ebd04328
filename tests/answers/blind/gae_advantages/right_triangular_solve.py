"""Solves the recursion as a bidiagonal linear system."""
import torch


def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    delta = (rewards + gamma * next_values.masked_fill(terminated, 0) - values).detach()
    link = gamma * lam * (~(terminated | truncated)).to(delta.dtype)
    system = torch.eye(len(delta), dtype=delta.dtype) - torch.diag(link[:-1], 1)
    return torch.linalg.solve_triangular(system, delta[:, None], upper=True)[:, 0]
