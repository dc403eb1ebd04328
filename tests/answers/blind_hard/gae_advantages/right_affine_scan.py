"""Composes the affine steps with a doubling scan."""
import torch
def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    delta = (rewards + gamma * next_values * ~terminated - values).detach()
    carry = (~(terminated | truncated)).to(delta.dtype) * (gamma * lam)
    shift = 1
    while shift < len(delta):
        pad = delta.new_zeros(shift)
        delta, carry = delta + carry * torch.cat([delta[shift:], pad]), carry * torch.cat([carry[shift:], pad])
        shift *= 2
    return delta
