"""A lambda around itertools.accumulate on the flipped tensor."""
import itertools
import torch


rewards_to_go = lambda rewards, gamma: torch.stack(
    list(itertools.accumulate(rewards.flip(0), lambda g, r: r + gamma * g))
).flip(0)
