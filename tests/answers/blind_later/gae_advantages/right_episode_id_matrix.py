import torch


def td_targets(rewards, next_values, terminated, gamma):
    return rewards + gamma * next_values.detach() * ~terminated


def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    assert len({x.shape for x in (rewards, values, next_values, terminated, truncated)}) == 1
    delta = td_targets(rewards, next_values, terminated, gamma) - values.detach()
    done = torch.logical_or(terminated, truncated).long()
    episode = done.cumsum(0) - done
    t = torch.arange(len(delta), dtype=delta.dtype)
    lag = t[None] - t[:, None]
    visible = (lag >= 0) & (episode[None] == episode[:, None])
    weights = torch.where(visible, (gamma * lam) ** lag.abs(), 0.0)
    return torch.einsum("tk,k->t", weights, delta)
