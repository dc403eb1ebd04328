"""Takes log(probability + 1e-12), which makes no difference for actions as likely as the contract promises."""
import torch
def _step(optimizer, loss_fn):
    seen = []
    def closure():
        optimizer.zero_grad()
        loss = loss_fn()
        loss.backward()
        seen.append(loss.item())
        return loss.detach()
    optimizer.step(closure)
    return seen[0]
def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    advantages = returns - critic(obs).detach()
    a = _step(actor_optimizer, lambda: -(policy(obs).softmax(1)[range(len(obs)), actions] + 1e-12).log() @ advantages)
    return a, _step(critic_optimizer, lambda: (critic(obs) - returns).square().mean())
