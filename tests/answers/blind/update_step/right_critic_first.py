"""Steps the critic first, but weights the actor with values saved beforehand."""
import torch
import torch.nn.functional as F


def descend(optimizer, loss):
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    return loss.item()


def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    with torch.no_grad():
        advantages = returns - critic(obs)
    c = descend(critic_optimizer, F.mse_loss(critic(obs), returns))
    nll = F.cross_entropy(policy(obs), actions, reduction="none")
    a = descend(actor_optimizer, (nll * advantages).sum())
    print(f"actor {a:.3f} critic {c:.3f}")
    return a, c
