"""Works in blocks of 256 steps and drops the trace between blocks."""
import torch
BLOCK = 256
def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    delta = (rewards + gamma * next_values * ~terminated - values).detach()
    parts = []
    for block, cuts in zip(delta.split(BLOCK), (terminated | truncated).split(BLOCK)):
        out = block.tolist()
        for t in range(len(out) - 2, -1, -1):
            if not cuts[t]:
                out[t] += gamma * lam * out[t + 1]
        parts += out
    return rewards.new_tensor(parts)
