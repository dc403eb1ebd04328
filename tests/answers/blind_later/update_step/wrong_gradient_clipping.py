import torch
import torch.nn.functional as F
from torch import nn


def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns) -> tuple[float, float]:
    values = critic(obs)
    a_loss = (F.cross_entropy(policy(obs), actions, reduction="none") * (returns - values).detach()).sum()
    c_loss = F.mse_loss(values, returns)
    for net, optimizer, loss in ((policy, actor_optimizer, a_loss), (critic, critic_optimizer, c_loss)):
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(net.parameters(), max_norm=100.0)  # only a safety net
        optimizer.step()
    return a_loss.item(), c_loss.item()
