"""Gets gradients from autograd.grad and assigns them to the parameters."""
import torch
import torch.nn.functional as F


def apply(net, optimizer, loss):
    params = [p for p in net.parameters() if p.requires_grad]
    for p, g in zip(params, torch.autograd.grad(loss, params, allow_unused=True)):
        p.grad = g
    optimizer.step()


def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    values = critic(obs)
    log_probs = torch.distributions.Categorical(logits=policy(obs)).log_prob(actions)
    a_loss = -(log_probs * (returns - values.detach())).sum()
    c_loss = F.mse_loss(values, returns)
    apply(policy, actor_optimizer, a_loss)
    apply(critic, critic_optimizer, c_loss)
    return a_loss.item(), c_loss.item()
