"""Accumulates gradients one sample at a time before a single step."""
import torch
import torch.nn.functional as F


def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    policy.zero_grad()
    critic.zero_grad()
    n = len(obs)
    actor_total = critic_total = 0.0
    for i in range(n):
        row = obs[i:i + 1]
        error = returns[i] - critic(row)[0]
        a = -F.log_softmax(policy(row), dim=1)[0, actions[i]] * error.item()
        c = error ** 2 / n
        a.backward()
        c.backward()
        actor_total += a.item()
        critic_total += c.item()
    actor_optimizer.step()
    critic_optimizer.step()
    return actor_total, critic_total
