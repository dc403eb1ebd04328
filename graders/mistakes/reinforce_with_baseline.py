"""Wrong answers to reinforce_with_baseline. Each is named after its id in catalogue.toml."""

import torch


def sign_flipped(log_probs, returns):
    advantages = returns - returns.mean()
    return (log_probs * advantages).sum()


def sign_flipped__and_mean(log_probs, returns):
    advantages = returns - returns.mean()
    return (log_probs * advantages).mean()


def mean_not_sum(log_probs, returns):
    advantages = returns - returns.mean()
    return -(log_probs * advantages).mean()


def constant_factor(log_probs, returns, k=3.0):
    advantages = returns - returns.mean()
    return -k * (log_probs * advantages).sum()


def no_baseline(log_probs, returns):
    advantages = returns
    return -(log_probs * advantages).sum()


def no_baseline__and_mean(log_probs, returns):
    advantages = returns
    return -(log_probs * advantages).mean()


def normalised_inside(log_probs, returns):
    advantages = returns - returns.mean()
    advantages = (advantages - advantages.mean()) / (advantages.std(correction=1) + 1e-8)
    return -(log_probs * advantages).sum()


def normalised_inside__population(log_probs, returns):
    advantages = returns - returns.mean()
    advantages = (advantages - advantages.mean()) / (advantages.std(correction=0) + 1e-8)
    return -(log_probs * advantages).sum()


def normalised_inside__and_mean(log_probs, returns):
    advantages = returns - returns.mean()
    advantages = (advantages - advantages.mean()) / (advantages.std(correction=1) + 1e-8)
    return -(log_probs * advantages).mean()


def not_reduced(log_probs, returns):
    advantages = returns - returns.mean()
    return -(log_probs * advantages)


def returns_nothing(log_probs, returns):
    advantages = returns - returns.mean()
    print(-(log_probs * advantages).sum())


def probabilities_not_logs(log_probs, returns):
    advantages = returns - returns.mean()
    return -(log_probs.exp() * advantages).sum()


def advantage_sign_lost(log_probs, returns):
    advantages = (returns - returns.mean()).abs()
    return -(log_probs * advantages).sum()


def advantage_sign_lost__clipped(log_probs, returns):
    advantages = (returns - returns.mean()).clamp(min=0)
    return -(log_probs * advantages).sum()


def advantage_sign_lost__squared(log_probs, returns):
    advantages = (returns - returns.mean()).square()
    return -(log_probs * advantages).sum()


def graph_cut(log_probs, returns):
    advantages = returns - returns.mean()
    return -(log_probs.detach() * advantages).sum()


def baseline_added(log_probs, returns):
    advantages = returns + returns.mean()
    return -(log_probs * advantages).sum()


def baseline_outside_product(log_probs, returns):
    return -(log_probs * returns - returns.mean()).sum()


def baseline_outside_product__once(log_probs, returns):
    return -((log_probs * returns).sum() - returns.mean())


def fixed_baseline(log_probs, returns, k=3.0):
    advantages = returns - k
    return -(log_probs * advantages).sum()


def baseline_not_the_mean__median(log_probs, returns):
    advantages = returns - returns.median()
    return -(log_probs * advantages).sum()


def baseline_not_the_mean__middle(log_probs, returns):
    advantages = returns - returns.quantile(0.5)
    return -(log_probs * advantages).sum()


def baseline_not_the_mean__magnitude(log_probs, returns):
    advantages = returns - returns.abs().mean()
    return -(log_probs * advantages).sum()


def baseline_not_the_mean__total(log_probs, returns):
    advantages = returns - returns.sum()
    return -(log_probs * advantages).sum()


def baseline_not_the_mean__highest(log_probs, returns):
    advantages = returns - returns.max()
    return -(log_probs * advantages).sum()


def baseline_not_the_mean__lowest(log_probs, returns):
    advantages = returns - returns.min()
    return -(log_probs * advantages).sum()


def baseline_not_the_mean__first(log_probs, returns):
    advantages = returns - returns[0]
    return -(log_probs * advantages).sum()


def baseline_not_the_mean__log_probs(log_probs, returns):
    advantages = returns - log_probs.mean().item()
    return -(log_probs * advantages).sum()


def baseline_not_the_mean__so_far(log_probs, returns):
    advantages = returns - returns.cumsum(0) / torch.arange(1, len(returns) + 1)
    return -(log_probs * advantages).sum()


def leave_one_out_too_early(log_probs, returns):
    advantages = returns - (returns.sum() - returns) / max(1, len(returns) - 1)
    return -(log_probs * advantages).sum()


def normalised_inside__scaled_only(log_probs, returns):
    advantages = returns / (returns.std() + 1e-8)
    return -(log_probs * advantages).sum()


def depends_on_earlier_calls(log_probs, returns):
    seen = globals().setdefault("seen", [])
    seen += returns.tolist()
    return -(log_probs * (returns - sum(seen) / len(seen))).sum()


def wrong_shape(log_probs, returns):
    advantages = returns - returns.mean()
    return -(log_probs * advantages).sum().reshape(1)


def smallest_input(log_probs, returns):
    return -torch.dot(log_probs.squeeze(), (returns - returns.mean()).squeeze())


def input_edited(log_probs, returns):
    returns -= returns.mean()
    return -(log_probs * returns).sum()
