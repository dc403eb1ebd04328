"""Steps the critic first through closures, with the advantages frozen beforehand."""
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
    obs = obs.detach()
    with torch.no_grad():
        advantages = returns - critic(obs)
    c = _step(critic_optimizer, lambda: (critic(obs) - returns).square().mean())
    a = _step(actor_optimizer, lambda: nn.functional.cross_entropy(policy(obs), actions, reduction="none") @ advantages)
    return a, c
