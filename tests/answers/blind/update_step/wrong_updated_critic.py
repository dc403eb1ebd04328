"""Scores the actor with the critic after its step."""
import torch
import torch.nn.functional as F


def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    c_loss = F.mse_loss(critic(obs), returns)
    critic_optimizer.zero_grad()
    c_loss.backward()
    critic_optimizer.step()
    advantages = returns - critic(obs).detach()
    a_loss = (F.cross_entropy(policy(obs), actions, reduction="none") * advantages).sum()
    actor_optimizer.zero_grad()
    a_loss.backward()
    actor_optimizer.step()
    return a_loss.item(), c_loss.item()
