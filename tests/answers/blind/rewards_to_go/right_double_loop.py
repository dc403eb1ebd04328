"""Sums the definition directly with a quadratic Python loop."""
import math
import torch


def rewards_to_go(rewards, gamma):
    rs = rewards.tolist()
    result = rewards.new_zeros(len(rs))
    for t in range(len(rs)):
        result[t] = math.fsum(gamma ** k * r for k, r in enumerate(rs[t:]))
    return result
