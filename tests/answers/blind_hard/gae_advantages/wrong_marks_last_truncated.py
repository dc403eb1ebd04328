"""Sets the last truncation flag in the caller's tensor."""
import torch
def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    truncated[-1] = True
    delta = (rewards + gamma * next_values * ~terminated - values).detach()
    for t in range(len(delta) - 2, -1, -1):
        if not (terminated[t] or truncated[t]):
            delta[t] += gamma * lam * delta[t + 1]
    return delta
