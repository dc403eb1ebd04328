"""Yields the advantages in reverse from a generator of named steps."""
import collections
import torch


Step = collections.namedtuple("Step", "r v nv term trunc")


def backwards(steps, gamma, lam):
    a = 0.0
    for s in reversed(steps):
        delta = s.r + gamma * s.nv * (not s.term) - s.v
        a = delta if s.term or s.trunc else delta + gamma * lam * a
        yield a


def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    columns = [x.tolist() for x in (rewards, values, next_values, terminated, truncated)]
    steps = [Step(*row) for row in zip(*columns)]
    return rewards.new_tensor(list(backwards(steps, gamma, lam))).flip(0)
