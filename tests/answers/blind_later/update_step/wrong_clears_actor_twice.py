import torch


def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    logp = policy(obs).log_softmax(-1).gather(1, actions[:, None]).squeeze(1)
    values = critic(obs)
    a_loss = -(logp * (returns - values.detach())).sum()
    c_loss = ((returns - values) ** 2).mean()

    actor_optimizer.zero_grad()
    a_loss.backward()
    actor_optimizer.step()

    actor_optimizer.zero_grad()
    c_loss.backward()
    critic_optimizer.step()
    return a_loss.item(), c_loss.item()
