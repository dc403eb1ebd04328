from itertools import accumulate

import torch


def rewards_to_go(rewards, gamma):
    backwards = accumulate(reversed(rewards.tolist()), lambda g, r: r + gamma * g)
    return rewards.new_tensor(list(backwards)[::-1])
