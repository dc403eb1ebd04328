import torch


def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    r, v, nv = rewards.tolist(), values.tolist(), next_values.tolist()
    adv = [0.0] * (len(r) + 1)
    for t in range(len(r) - 1, -1, -1):
        if truncated[t]:
            adv[t] = r[t] + gamma * nv[t] - v[t]
        elif terminated[t]:
            adv[t] = r[t] - v[t]
        else:
            adv[t] = r[t] + gamma * nv[t] - v[t] + gamma * lam * adv[t + 1]
    return torch.tensor(adv[:-1], dtype=rewards.dtype)
