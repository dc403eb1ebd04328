"""Clears the optimizers' state on every call, so momentum and Adam's moments are lost."""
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
    actor_optimizer.state.clear()
    critic_optimizer.state.clear()
    advantages = returns - critic(obs).detach()
    a = _step(actor_optimizer, lambda: nn.functional.cross_entropy(policy(obs), actions, reduction="none") @ advantages)
    return a, _step(critic_optimizer, lambda: (critic(obs) - returns).square().mean())
