import torch


@torch.no_grad()
def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    T = len(rewards)
    advantages = torch.zeros_like(rewards)
    for t in reversed(range(T)):
        if t == T - 1 or terminated[t] or truncated[t]:
            bootstrap = 0.0 if terminated[t] else next_values[t]
            advantages[t] = rewards[t] + gamma * bootstrap - values[t]
        else:
            delta = rewards[t] + gamma * values[t + 1] - values[t]
            advantages[t] = delta + gamma * lam * advantages[t + 1]
    return advantages
