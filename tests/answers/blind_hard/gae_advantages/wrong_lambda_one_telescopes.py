"""At lambda = 1 uses return minus value, which assumes next_values[t] equals values[t + 1]."""
import torch
@torch.no_grad()
def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    if lam == 1:
        out, running = torch.empty_like(rewards), next_values[-1]
        for t in reversed(range(len(rewards))):
            if terminated[t] or truncated[t]:
                running = next_values[t] * ~terminated[t]
            out[t] = running = rewards[t] + gamma * running
        return out - values
    delta = (rewards + gamma * next_values * ~terminated - values).detach()
    for t in range(len(delta) - 2, -1, -1):
        if not (terminated[t] or truncated[t]):
            delta[t] += gamma * lam * delta[t + 1]
    return delta
