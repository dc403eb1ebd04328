"""Masks a matrix of decays by episode number."""
import torch


def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    with torch.no_grad():
        delta = torch.where(terminated, rewards, rewards + gamma * next_values) - values
        done = (terminated | truncated).long()
        episode = done.cumsum(0) - done
        t = torch.arange(len(delta))
        lag = t[None] - t[:, None]
        keep = (episode[None] == episode[:, None]) & (lag >= 0)
        return ((gamma * lam) ** lag.clamp(min=0).to(delta.dtype) * keep) @ delta
