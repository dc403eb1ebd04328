"""Sums forward from each step until its episode ends."""
import torch


def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    r, v, nv = rewards.tolist(), values.tolist(), next_values.tolist()
    term, trunc = terminated.tolist(), truncated.tolist()
    out = []
    for t in range(len(r)):
        total, weight = 0.0, 1.0
        for k in range(t, len(r)):
            total += weight * (r[k] + (0.0 if term[k] else gamma * nv[k]) - v[k])
            if term[k] or trunc[k]:
                break
            weight *= gamma * lam
        out.append(total)
    return torch.tensor(out, dtype=rewards.dtype)
