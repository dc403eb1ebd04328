"""Applies plain SGD by hand and never steps the optimizers."""
import torch
import torch.nn.functional as F


def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    values = critic(obs)
    log_probs = torch.distributions.Categorical(logits=policy(obs)).log_prob(actions)
    a_loss = -(log_probs * (returns - values.detach())).sum()
    c_loss = F.mse_loss(values, returns)
    for optimizer, loss in ((actor_optimizer, a_loss), (critic_optimizer, c_loss)):
        optimizer.zero_grad()
        loss.backward()
        with torch.no_grad():
            for group in optimizer.param_groups:
                for p in group["params"]:
                    p -= group["lr"] * p.grad
    return a_loss.item(), c_loss.item()
