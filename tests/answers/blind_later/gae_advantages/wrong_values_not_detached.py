import torch


def td_targets(rewards, next_values, terminated, gamma):
    return torch.where(terminated, rewards, rewards + gamma * next_values).detach()


def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = td_targets(rewards, next_values, terminated, gamma) - values
    out, gae = [], 0.0
    for delta, done in zip(deltas.flip(0), (terminated | truncated).flip(0)):
        gae = delta if done else delta + gamma * lam * gae
        out.append(gae)
    return torch.stack(out[::-1])
