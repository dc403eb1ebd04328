"""Clips the gradient norms before stepping."""
import torch
import torch.nn as nn
import torch.nn.functional as F


def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    values = critic(obs)
    log_probs = torch.distributions.Categorical(logits=policy(obs)).log_prob(actions)
    a_loss = -(log_probs * (returns - values.detach())).sum()
    c_loss = F.mse_loss(values, returns)
    for net, optimizer, loss in ((policy, actor_optimizer, a_loss), (critic, critic_optimizer, c_loss)):
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(net.parameters(), 10.0)
        optimizer.step()
    return a_loss.item(), c_loss.item()
