"""Reports the right losses but trains the actor against the already updated critic."""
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
    def surprise():
        return nn.functional.cross_entropy(policy(obs), actions, reduction="none")
    a = (surprise() @ (returns - critic(obs))).item()
    c = _step(critic_optimizer, lambda: (critic(obs) - returns).square().mean())
    _step(actor_optimizer, lambda: surprise() @ (returns - critic(obs).detach()))
    return a, c
