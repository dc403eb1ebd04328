"""A context manager clears before and steps after."""
import contextlib
import torch


@contextlib.contextmanager
def stepping(*optimizers):
    for optimizer in optimizers:
        optimizer.zero_grad()
    yield
    for optimizer in optimizers:
        optimizer.step()


def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    with stepping(actor_optimizer, critic_optimizer):
        logits, values = policy(obs), critic(obs)
        log_pi = logits - logits.logsumexp(1, keepdim=True)
        chosen = log_pi[torch.arange(len(actions)), actions]
        losses = [(chosen * (values.detach() - returns)).sum(), ((values - returns) ** 2).mean()]
        torch.autograd.backward(losses)
    return tuple(loss.item() for loss in losses)
