"""Assigns autograd.grad results to the parameters from a callable closure object."""
import torch
from torch import nn
from dataclasses import dataclass, field
@dataclass
class Closure:
    net: object
    loss_fn: object
    seen: list = field(default_factory=list)
    def __call__(self):
        loss = self.loss_fn()
        params = [p for p in self.net.parameters() if p.requires_grad]
        for p, g in zip(params, torch.autograd.grad(loss, params, allow_unused=True)):
            p.grad = None if g is None else g.clone()
        self.seen.append(loss.item())
        return loss.detach()
def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    advantages = returns - critic(obs).detach()
    a = Closure(policy, lambda: -policy(obs).log_softmax(1)[range(len(obs)), actions] @ advantages)
    c = Closure(critic, lambda: nn.functional.mse_loss(critic(obs), returns))
    actor_optimizer.step(a)
    critic_optimizer.step(c)
    return a.seen[0], c.seen[0]
