"""Wrong answers to actor_loss. Each is named after its id in catalogue.toml."""

import torch


def sign_flipped(log_probs, values, returns):
    advantages = returns - values.detach()
    return (log_probs * advantages).sum()


def sign_flipped__and_mean(log_probs, values, returns):
    advantages = returns - values.detach()
    return (log_probs * advantages).mean()


def mean_not_sum(log_probs, values, returns):
    advantages = returns - values.detach()
    return -(log_probs * advantages).mean()


def constant_factor(log_probs, values, returns, k=3.0):
    advantages = returns - values.detach()
    return -k * (log_probs * advantages).sum()


def no_baseline(log_probs, values, returns):
    advantages = returns
    return -(log_probs * advantages).sum()


def no_baseline__and_mean(log_probs, values, returns):
    advantages = returns
    return -(log_probs * advantages).mean()


def normalised_inside(log_probs, values, returns):
    advantages = returns - values.detach()
    advantages = (advantages - advantages.mean()) / (advantages.std(correction=1) + 1e-8)
    return -(log_probs * advantages).sum()


def normalised_inside__population(log_probs, values, returns):
    advantages = returns - values.detach()
    advantages = (advantages - advantages.mean()) / (advantages.std(correction=0) + 1e-8)
    return -(log_probs * advantages).sum()


def normalised_inside__and_mean(log_probs, values, returns):
    advantages = returns - values.detach()
    advantages = (advantages - advantages.mean()) / (advantages.std(correction=1) + 1e-8)
    return -(log_probs * advantages).mean()


def not_reduced(log_probs, values, returns):
    advantages = returns - values.detach()
    return -(log_probs * advantages)


def broadcast(log_probs, values, returns):
    advantages = (returns - values.detach()).unsqueeze(1)
    return -(log_probs * advantages).sum()


def probabilities_not_logs(log_probs, values, returns):
    advantages = returns - values.detach()
    return -(log_probs.exp() * advantages).sum()


def advantage_sign_lost(log_probs, values, returns):
    advantages = (returns - values.detach()).abs()
    return -(log_probs * advantages).sum()


def advantage_sign_lost__clipped(log_probs, values, returns):
    advantages = (returns - values.detach()).clamp(min=0)
    return -(log_probs * advantages).sum()


def advantage_sign_lost__squared(log_probs, values, returns):
    advantages = (returns - values.detach()).square()
    return -(log_probs * advantages).sum()


def graph_cut(log_probs, values, returns):
    advantages = returns - values.detach()
    return -(log_probs.detach() * advantages).sum()


def critic_not_detached(log_probs, values, returns):
    advantages = returns - values
    return -(log_probs * advantages).sum()


def critic_not_detached__cloned(log_probs, values, returns):
    advantages = returns - values.clone()
    return -(log_probs * advantages).sum()


def baseline_added(log_probs, values, returns):
    advantages = returns + values.detach()
    return -(log_probs * advantages).sum()


def baseline_outside_product(log_probs, values, returns):
    return -(log_probs * returns - values.detach()).sum()


def values_not_per_state(log_probs, values, returns):
    advantages = returns - values.detach().mean()
    return -(log_probs * advantages).sum()


def values_not_per_state__batch_mean(log_probs, values, returns):
    advantages = returns - returns.mean()
    return -(log_probs * advantages).sum()


def returns_ignored(log_probs, values, returns):
    advantages = values.detach()
    return -(log_probs * advantages).sum()


def returns_ignored__negated(log_probs, values, returns):
    advantages = -values.detach()
    return -(log_probs * advantages).sum()


def normalised_inside__centred(log_probs, values, returns):
    advantages = returns - values.detach()
    return -(log_probs * (advantages - advantages.mean())).sum()


def normalised_inside__scaled(log_probs, values, returns):
    advantages = returns - values.detach()
    return -(log_probs * advantages / (advantages.std() + 1e-8)).sum()


def broadcast__values(log_probs, values, returns):
    advantages = returns - values.detach().unsqueeze(1)
    return -(log_probs * advantages).sum()


def broadcast__returns(log_probs, values, returns):
    advantages = returns.unsqueeze(1) - values.detach()
    return -(log_probs * advantages).sum()


def critic_term_included(log_probs, values, returns):
    advantages = returns - values.detach()
    return -(log_probs * advantages).sum() + advantages.square().mean()


def numpy_on_graph(log_probs, values, returns):
    return -(log_probs * torch.from_numpy(returns.numpy() - values.numpy())).sum()


def graph_cut__item(log_probs, values, returns):
    return -(log_probs * (returns - values.detach())).sum().item()
