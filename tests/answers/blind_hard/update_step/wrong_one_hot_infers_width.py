"""Lets one_hot infer the number of actions, which fails when the last action was not taken."""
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
    a = _step(actor_optimizer, lambda: -(policy(obs).log_softmax(1) * nn.functional.one_hot(actions)).sum(1) @ advantages)
    return a, _step(critic_optimizer, lambda: (critic(obs) - returns).square().mean())
