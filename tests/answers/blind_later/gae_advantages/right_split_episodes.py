import torch


def _discounted_cumsum(xs: list[float], factor: float) -> list[float]:
    out, acc = [], 0.0
    for x in reversed(xs):
        acc = x + factor * acc
        out.append(acc)
    return out[::-1]


def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = (rewards + gamma * next_values.masked_fill(terminated, 0) - values).detach()
    cuts = ((terminated | truncated).nonzero().flatten() + 1).tolist()
    result = []
    for episode in torch.tensor_split(deltas, cuts):
        result += _discounted_cumsum(episode.tolist(), gamma * lam)
    return rewards.new_tensor(result)
