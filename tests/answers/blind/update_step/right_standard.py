"""Computes both losses, then clears, backpropagates and steps each network."""
import torch
import torch.nn.functional as F


def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    values = critic(obs)
    log_probs = torch.distributions.Categorical(logits=policy(obs)).log_prob(actions)
    a_loss = -(log_probs * (returns - values.detach())).sum()
    c_loss = F.mse_loss(values, returns)
    actor_optimizer.zero_grad()
    a_loss.backward()
    actor_optimizer.step()
    critic_optimizer.zero_grad()
    c_loss.backward()
    critic_optimizer.step()
    return a_loss.item(), c_loss.item()
