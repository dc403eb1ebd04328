from typing import NamedTuple

import torch
import torch.nn.functional as F


class Losses(NamedTuple):
    actor: float
    critic: float


def _set_grads(net, loss):
    params = [p for p in net.parameters() if p.requires_grad]
    for p, g in zip(params, torch.autograd.grad(loss, params, allow_unused=True)):
        p.grad = None if g is None else g.clone()


def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    logits, values = policy(obs), critic(obs)
    chosen = F.one_hot(actions, logits.shape[-1]).to(logits.dtype)
    a_loss = -torch.einsum("na,na,n->", chosen, logits.log_softmax(-1), returns - values.detach())
    c_loss = ((values - returns) ** 2).mean()
    _set_grads(policy, a_loss)
    _set_grads(critic, c_loss)
    actor_optimizer.step()
    critic_optimizer.step()
    return Losses(a_loss.item(), c_loss.item())
