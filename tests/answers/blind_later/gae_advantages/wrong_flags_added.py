import torch


@torch.no_grad()
def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    term, trunc = terminated.to(rewards.dtype), truncated.to(rewards.dtype)
    delta = rewards + gamma * (1 - term) * next_values - values
    adv, last = torch.zeros_like(rewards), 0.0
    for t in reversed(range(len(rewards))):
        adv[t] = last = delta[t] + gamma * lam * (1 - term[t] - trunc[t]) * last
    return adv
