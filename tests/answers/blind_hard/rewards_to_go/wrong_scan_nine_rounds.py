"""A doubling scan with nine rounds, which drops rewards 512 or more steps ahead."""
import torch
ROUNDS = 9
def rewards_to_go(rewards, gamma):
    out = rewards.clone()
    for k in range(ROUNDS):
        shift = 2 ** k
        if shift < len(out):
            out[:-shift] += gamma ** shift * out[shift:]
    return out
