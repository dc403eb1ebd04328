"""Sums each step's discounted deltas forward with a generator."""
import torch
def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    delta = (rewards + gamma * next_values * ~terminated - values).detach()
    steps = list(zip(delta.tolist(), (terminated | truncated).tolist()))
    def terms(t):
        for k, (d, cut) in enumerate(steps[t:]):
            yield (gamma * lam) ** k * d
            if cut:
                return
    return rewards.new_tensor([sum(terms(t)) for t in range(len(steps))])
