"""Clips each gradient's norm at 1,000, which bites only on large returns."""
import torch
from torch import nn
def _step(net, optimizer, loss_fn):
    before = loss_fn().item()
    def closure():
        optimizer.zero_grad()
        loss = loss_fn()
        loss.backward()
        nn.utils.clip_grad_norm_(net.parameters(), 1000.0)
        return loss.detach()
    optimizer.step(closure)
    return before
def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    advantages = returns - critic(obs).detach()
    a = _step(policy, actor_optimizer, lambda: nn.functional.cross_entropy(policy(obs), actions, reduction="none") @ advantages)
    return a, _step(critic, critic_optimizer, lambda: (critic(obs) - returns).square().mean())
