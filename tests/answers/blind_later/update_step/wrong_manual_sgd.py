import torch
from torch.distributions import Categorical


def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    values = critic(obs)
    a_loss = -(Categorical(logits=policy(obs)).log_prob(actions) * (returns - values.detach())).sum()
    c_loss = torch.mean((values - returns) ** 2)
    for opt, loss in [(actor_optimizer, a_loss), (critic_optimizer, c_loss)]:
        opt.zero_grad()
        loss.backward()
        with torch.no_grad():
            for group in opt.param_groups:
                for p in group["params"]:
                    if p.grad is not None:
                        p -= group["lr"] * p.grad
    return a_loss.item(), c_loss.item()
