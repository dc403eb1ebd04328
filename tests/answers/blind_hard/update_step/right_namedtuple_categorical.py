"""Returns a named tuple of floats, using Categorical and closures."""
import torch
from collections import namedtuple
Losses = namedtuple("Losses", "actor critic")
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
    weights = critic(obs).detach() - returns
    return Losses(
        _step(actor_optimizer, lambda: torch.distributions.Categorical(logits=policy(obs)).log_prob(actions) @ weights),
        _step(critic_optimizer, lambda: (critic(obs) - returns).square().mean()),
    )
