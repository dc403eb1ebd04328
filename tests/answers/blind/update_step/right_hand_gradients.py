"""Derives the output gradients by hand and backpropagates those."""
import torch
import torch.nn.functional as F


def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    logits, values = policy(obs), critic(obs)
    with torch.no_grad():
        adv = returns - values
        log_pi = logits.log_softmax(1)
        taken = F.one_hot(actions, logits.shape[1]).to(logits.dtype)
        d_logits = adv[:, None] * (log_pi.exp() - taken)
        d_values = -2 * adv / len(adv)
        a_loss = -(log_pi.gather(1, actions[:, None])[:, 0] * adv).sum()
        c_loss = (adv * adv).mean()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    logits.backward(d_logits)
    values.backward(d_values)
    actor_optimizer.step()
    critic_optimizer.step()
    return a_loss.item(), c_loss.item()
