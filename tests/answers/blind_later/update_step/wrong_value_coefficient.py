import torch
from torch.distributions import Categorical

VF_COEF = 0.5


def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    error = returns - critic(obs)
    pg_loss = -(Categorical(logits=policy(obs)).log_prob(actions) * error.detach()).sum()
    v_loss = error.square().mean()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    (pg_loss + VF_COEF * v_loss).backward()
    actor_optimizer.step()
    critic_optimizer.step()
    return pg_loss.item(), v_loss.item()
