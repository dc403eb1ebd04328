"""Without a detach, the actor's loss also trains the critic."""
import torch
import torch.nn.functional as F


def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    error = returns - critic(obs)
    a_loss = (F.cross_entropy(policy(obs), actions, reduction="none") * error).sum()
    c_loss = error.pow(2).mean()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    (a_loss + c_loss).backward()
    actor_optimizer.step()
    critic_optimizer.step()
    return a_loss.item(), c_loss.item()
