"""Sets the last truncated flag in the caller's tensor."""
import torch


@torch.no_grad()
def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    truncated[-1] = True
    adv = rewards + gamma * next_values * ~terminated - values
    for t in reversed(range(len(adv))):
        if not (terminated[t] or truncated[t]):
            adv[t] += gamma * lam * adv[t + 1]
    return adv
