import torch
import torch.nn.functional as F


def _minimise(optimizer, loss):
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    return loss.item()


def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    c = _minimise(critic_optimizer, F.mse_loss(critic(obs), returns))
    with torch.no_grad():
        adv = returns - critic(obs)
    a = _minimise(actor_optimizer, F.cross_entropy(policy(obs), actions, reduction="none") @ adv)
    return a, c
