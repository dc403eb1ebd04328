"""Sums the definition for every step with a quadratic Python loop."""
import torch
import math
def rewards_to_go(rewards, gamma):
    r = rewards.tolist()
    return rewards.new_tensor([math.fsum(gamma ** k * x for k, x in enumerate(r[t:])) for t in range(len(r))])
