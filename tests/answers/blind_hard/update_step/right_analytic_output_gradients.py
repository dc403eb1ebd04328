"""Backpropagates closed-form output gradients inside closures and clears afterwards."""
import torch
from torch import nn
def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    obs, actor_losses, critic_losses = obs.detach(), [], []
    advantages = returns - critic(obs).detach()
    def actor_closure():
        policy.zero_grad()
        logits = policy(obs)
        lp = logits.detach().log_softmax(1)
        logits.backward((lp.exp() - nn.functional.one_hot(actions, lp.shape[1])) * advantages[:, None])
        actor_losses.append(-lp.gather(1, actions[:, None])[:, 0] @ advantages)
        return actor_losses[-1]
    def critic_closure():
        critic.zero_grad()
        values = critic(obs)
        errors = values.detach() - returns
        values.backward(2 * errors / len(errors))
        critic_losses.append(errors.square().mean())
        return critic_losses[-1]
    for optimizer, closure in (actor_optimizer, actor_closure), (critic_optimizer, critic_closure):
        optimizer.step(closure)
        optimizer.zero_grad()
    return actor_losses[0].item(), critic_losses[0].item()
