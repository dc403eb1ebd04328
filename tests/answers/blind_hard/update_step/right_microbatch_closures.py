"""Accumulates each gradient over chunks of rows before one optimizer step."""
import torch
from torch import nn
def _step(optimizer, chunk_loss, n):
    seen = []
    def closure():
        optimizer.zero_grad()
        total = 0.0
        for start in range(0, n, 32):
            loss = chunk_loss(slice(start, start + 32))
            loss.backward()
            total = total + loss.detach()
        seen.append(float(total))
        return total
    optimizer.step(closure)
    return seen[0]
def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    obs, n = obs.detach(), len(obs)
    advantages = returns - critic(obs).detach()
    a = _step(actor_optimizer, lambda s: nn.functional.cross_entropy(policy(obs[s]), actions[s], reduction="none") @ advantages[s], n)
    c = _step(critic_optimizer, lambda s: (critic(obs[s]) - returns[s]).square().sum() / n, n)
    return a, c
