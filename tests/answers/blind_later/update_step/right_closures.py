import torch
from torch.distributions import Categorical


def _step(optimizer, loss_fn) -> float:
    """Step with a closure, so that L-BFGS works too. Returns the loss before the step."""
    history = []

    def closure():
        optimizer.zero_grad()
        loss = loss_fn()
        loss.backward()
        history.append(loss.item())
        return loss

    optimizer.step(closure)
    return history[0]


def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns) -> tuple[float, float]:
    with torch.no_grad():
        advantages = returns - critic(obs)
    c = _step(critic_optimizer, lambda: (critic(obs) - returns).square().mean())
    a = _step(actor_optimizer, lambda: -(Categorical(logits=policy(obs)).log_prob(actions) * advantages).sum())
    return a, c
