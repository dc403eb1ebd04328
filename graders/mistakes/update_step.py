"""Wrong answers to update_step. Each is named after its id in catalogue.toml."""

import torch


def gradients_accumulate(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = -(log_probs * errors.detach()).sum(), errors.square().mean()
    (actor + fit).backward()
    actor_optimizer.step()
    critic_optimizer.step()
    return actor.item(), fit.item()


def gradients_accumulate__critic(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = -(log_probs * errors.detach()).sum(), errors.square().mean()
    actor_optimizer.zero_grad()
    (actor + fit).backward()
    actor_optimizer.step()
    critic_optimizer.step()
    return actor.item(), fit.item()


def gradients_accumulate__actor(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = -(log_probs * errors.detach()).sum(), errors.square().mean()
    critic_optimizer.zero_grad()
    (actor + fit).backward()
    actor_optimizer.step()
    critic_optimizer.step()
    return actor.item(), fit.item()


def no_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = -(log_probs * errors.detach()).sum(), errors.square().mean()
    (actor + fit).backward()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    actor_optimizer.step()
    critic_optimizer.step()
    return actor.item(), fit.item()


def no_step__critic(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = -(log_probs * errors.detach()).sum(), errors.square().mean()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    (actor + fit).backward()
    actor_optimizer.step()
    return actor.item(), fit.item()


def no_step__actor(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = -(log_probs * errors.detach()).sum(), errors.square().mean()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    (actor + fit).backward()
    critic_optimizer.step()
    return actor.item(), fit.item()


def critic_steps_first(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = None, errors.square().mean()
    critic_optimizer.zero_grad()
    fit.backward()
    critic_optimizer.step()
    actor = -(log_probs * (returns - critic(obs).detach())).sum()
    actor_optimizer.zero_grad()
    actor.backward()
    actor_optimizer.step()
    return actor.item(), fit.item()


def critic_not_detached(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = -(log_probs * errors).sum(), errors.square().mean()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    (actor + fit).backward()
    actor_optimizer.step()
    critic_optimizer.step()
    return actor.item(), fit.item()


def graph_used_twice(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = -(log_probs * errors).sum(), errors.square().mean()
    actor_optimizer.zero_grad()
    actor.backward()
    actor_optimizer.step()
    critic_optimizer.zero_grad()
    fit.backward()
    critic_optimizer.step()
    return actor.item(), fit.item()


def sign_flipped(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = (log_probs * errors.detach()).sum(), errors.square().mean()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    (actor + fit).backward()
    actor_optimizer.step()
    critic_optimizer.step()
    return actor.item(), fit.item()


def mean_not_sum(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = -(log_probs * errors.detach()).mean(), errors.square().mean()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    (actor + fit).backward()
    actor_optimizer.step()
    critic_optimizer.step()
    return actor.item(), fit.item()


def no_baseline(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = -(log_probs * returns).sum(), errors.square().mean()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    (actor + fit).backward()
    actor_optimizer.step()
    critic_optimizer.step()
    return actor.item(), fit.item()


def normalised_inside(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = (
        -(log_probs * ((errors - errors.mean()) / (errors.std() + 1e-8)).detach()).sum(),
        errors.square().mean(),
    )
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    (actor + fit).backward()
    actor_optimizer.step()
    critic_optimizer.step()
    return actor.item(), fit.item()


def sum_not_mean(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = -(log_probs * errors.detach()).sum(), errors.square().sum()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    (actor + fit).backward()
    actor_optimizer.step()
    critic_optimizer.step()
    return actor.item(), fit.item()


def factor_of_a_half(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = -(log_probs * errors.detach()).sum(), 0.5 * errors.square().mean()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    (actor + fit).backward()
    actor_optimizer.step()
    critic_optimizer.step()
    return actor.item(), fit.item()


def logits_not_normalised(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = -(log_probs * errors.detach()).sum(), errors.square().mean()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    (actor + fit).backward()
    actor_optimizer.step()
    critic_optimizer.step()
    return actor.item(), fit.item()


def probabilities_not_logs(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).softmax(-1)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = -(log_probs * errors.detach()).sum(), errors.square().mean()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    (actor + fit).backward()
    actor_optimizer.step()
    critic_optimizer.step()
    return actor.item(), fit.item()


def softmax_over_batch(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(0)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = -(log_probs * errors.detach()).sum(), errors.square().mean()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    (actor + fit).backward()
    actor_optimizer.step()
    critic_optimizer.step()
    return actor.item(), fit.item()


def broadcast(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1).gather(1, actions[:, None])
    errors = returns - critic(obs)
    actor, fit = -(log_probs * errors.detach()).sum(), errors.square().mean()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    (actor + fit).backward()
    actor_optimizer.step()
    critic_optimizer.step()
    return actor.item(), fit.item()


def broadcast__columns(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1)[:, actions]
    errors = returns - critic(obs)
    actor, fit = -(log_probs * errors.detach()).sum(), errors.square().mean()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    (actor + fit).backward()
    actor_optimizer.step()
    critic_optimizer.step()
    return actor.item(), fit.item()


def extra_step_logic(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = -(log_probs * errors.detach()).sum(), errors.square().mean()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    (actor + fit).backward()
    torch.nn.utils.clip_grad_norm_(policy.parameters(), 1.0)
    torch.nn.utils.clip_grad_norm_(critic.parameters(), 1.0)
    actor_optimizer.step()
    critic_optimizer.step()
    return actor.item(), fit.item()


def extra_step_logic__half(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = -(log_probs * errors.detach()).sum(), errors.square().mean()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    (actor + fit).backward()
    torch.nn.utils.clip_grad_norm_(policy.parameters(), 0.5)
    torch.nn.utils.clip_grad_norm_(critic.parameters(), 0.5)
    actor_optimizer.step()
    critic_optimizer.step()
    return actor.item(), fit.item()


def extra_step_logic__by_hand(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = -(log_probs * errors.detach()).sum(), errors.square().mean()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    (actor + fit).backward()
    for optimizer in (actor_optimizer, critic_optimizer):
        for parameter in optimizer.param_groups[0]["params"]:
            parameter.data -= optimizer.param_groups[0]["lr"] * parameter.grad
    return actor.item(), fit.item()


def losses_not_returned(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = -(log_probs * errors.detach()).sum(), errors.square().mean()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    (actor + fit).backward()
    actor_optimizer.step()
    critic_optimizer.step()
    return (actor + fit).item()


def losses_not_returned__swapped(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = -(log_probs * errors.detach()).sum(), errors.square().mean()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    (actor + fit).backward()
    actor_optimizer.step()
    critic_optimizer.step()
    return fit.item(), actor.item()


def losses_not_returned__afterwards(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = -(log_probs * errors.detach()).sum(), errors.square().mean()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    (actor + fit).backward()
    actor_optimizer.step()
    critic_optimizer.step()
    return (
        -(policy(obs).log_softmax(-1)[range(len(obs)), actions] * (returns - critic(obs))).sum().item(),
        (returns - critic(obs)).square().mean().item(),
    )


def losses_not_floats(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    log_probs = policy(obs).log_softmax(-1)[range(len(obs)), actions]
    errors = returns - critic(obs)
    actor, fit = -(log_probs * errors.detach()).sum(), errors.square().mean()
    actor_optimizer.zero_grad()
    critic_optimizer.zero_grad()
    (actor + fit).backward()
    actor_optimizer.step()
    critic_optimizer.step()
    return actor, fit
