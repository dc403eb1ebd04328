"""Hands each optimizer a closure."""
import torch
import torch.nn.functional as F


def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    advantages = (returns - critic(obs)).detach()

    def actor_closure():
        actor_optimizer.zero_grad()
        loss = torch.dot(F.cross_entropy(policy(obs), actions, reduction="none"), advantages)
        loss.backward()
        return loss

    def critic_closure():
        critic_optimizer.zero_grad()
        loss = F.mse_loss(critic(obs), returns)
        loss.backward()
        return loss

    return actor_optimizer.step(actor_closure).item(), critic_optimizer.step(critic_closure).item()
