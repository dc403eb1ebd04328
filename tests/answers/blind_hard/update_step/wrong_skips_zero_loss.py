"""Skips an optimizer's step when its loss is zero, losing momentum, weight decay and cancelling terms."""
import torch
from torch import nn
def _step(optimizer, loss_fn):
    seen = []
    def closure():
        optimizer.zero_grad()
        loss = loss_fn()
        loss.backward()
        seen.append(loss.item())
        return loss.detach()
    optimizer.step(closure)
    return seen[0]
def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    advantages = returns - critic(obs).detach()
    jobs = [
        (actor_optimizer, lambda: nn.functional.cross_entropy(policy(obs), actions, reduction="none") @ advantages),
        (critic_optimizer, lambda: (critic(obs) - returns).square().mean()),
    ]
    return tuple(_step(optimizer, fn) if fn().item() != 0 else 0.0 for optimizer, fn in jobs)
