import torch
import torch.nn.functional as F


def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = (F.log_softmax(policy(obs), dim=-1) * F.one_hot(actions)).sum(-1)
    values = critic(obs)
    a_loss = -torch.dot(log_probs, returns - values.detach())
    c_loss = F.mse_loss(values, returns)
    (a_loss + c_loss).backward()
    for opt in (actor_optimizer, critic_optimizer):
        opt.step()
        opt.zero_grad()
    return a_loss.item(), c_loss.item()
