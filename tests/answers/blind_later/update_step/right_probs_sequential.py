import torch


def actor_loss(log_probs, values, returns):
    return -(log_probs * (returns - values.detach())).sum()


def critic_loss(values, returns):
    return (values - returns).pow(2).mean()


def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    n = obs.shape[0]
    assert actions.shape == returns.shape == (n,)
    policy.zero_grad()
    probs = torch.softmax(policy(obs), dim=1)
    la = actor_loss(torch.log(probs[torch.arange(n), actions]), critic(obs), returns)
    la.backward()
    actor_optimizer.step()

    critic.zero_grad()
    lc = critic_loss(critic(obs), returns)
    lc.backward()
    critic_optimizer.step()
    print("actor", la.item(), "critic", lc.item())
    return la.item(), lc.item()
