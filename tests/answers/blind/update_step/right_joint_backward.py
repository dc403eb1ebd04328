"""One backward pass on the summed losses, clearing afterwards."""
import torch


def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1).gather(1, actions[:, None])[:, 0]
    error = returns - critic(obs)
    a_loss, c_loss = -(log_probs @ error.detach()), error.square().mean()
    (a_loss + c_loss).backward()
    for optimizer in (actor_optimizer, critic_optimizer):
        optimizer.step()
        optimizer.zero_grad(set_to_none=False)
    return a_loss.item(), c_loss.item()
