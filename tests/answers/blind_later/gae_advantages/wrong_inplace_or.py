import torch


def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    adv = (torch.where(terminated, rewards, rewards + gamma * next_values) - values).detach()
    done = terminated
    done |= truncated
    for t in range(len(adv) - 2, -1, -1):
        if not done[t]:
            adv[t] += gamma * lam * adv[t + 1]
    return adv
