import torch
import torch.nn.functional as F


def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    values = critic(obs)
    nll = F.cross_entropy(policy(obs), actions, reduction="none")
    losses = [nll @ (returns - values.detach()), F.mse_loss(values, returns)]
    torch.autograd.backward(losses)
    for optimizer in (critic_optimizer, actor_optimizer):
        optimizer.step()
        optimizer.zero_grad(set_to_none=False)
    return tuple(loss.item() for loss in losses)
