"""Wrong answers to normalize_advantages. Each is named after its id in catalogue.toml."""

import torch


def also_right__sample(advantages, eps=1e-8):
    return (advantages - advantages.mean()) / ((advantages.std() if len(advantages) > 1 else 0) + eps)


def not_centred__population(advantages, eps=1e-8):
    return advantages / (advantages.std(correction=0) + eps)


def not_centred__sample(advantages, eps=1e-8):
    return advantages / (advantages.std() + eps)


def not_scaled(advantages, eps=1e-8):
    return advantages - advantages.mean()


def spread_not_std__variance_population(advantages, eps=1e-8):
    return (advantages - advantages.mean()) / (advantages.var(correction=0) + eps)


def spread_not_std__variance_sample(advantages, eps=1e-8):
    return (advantages - advantages.mean()) / (advantages.var() + eps)


def spread_not_std__range(advantages, eps=1e-8):
    return (advantages - advantages.min()) / (advantages.max() - advantages.min() + eps)


def spread_not_std__centred_range(advantages, eps=1e-8):
    return (advantages - advantages.mean()) / (advantages.max() - advantages.min() + eps)


def spread_not_std__norm(advantages, eps=1e-8):
    return (advantages - advantages.mean()) / ((advantages - advantages.mean()).norm() + eps)


def spread_not_std__absolute(advantages, eps=1e-8):
    return (advantages - advantages.mean()) / ((advantages - advantages.mean()).abs().mean() + eps)


def brackets_missing__population(advantages, eps=1e-8):
    return advantages - advantages.mean() / (advantages.std(correction=0) + eps)


def brackets_missing__sample(advantages, eps=1e-8):
    return advantages - advantages.mean() / (advantages.std() + eps)


def sign_flipped__population(advantages, eps=1e-8):
    return -(advantages - advantages.mean()) / (advantages.std(correction=0) + eps)


def sign_flipped__sample(advantages, eps=1e-8):
    return -(advantages - advantages.mean()) / (advantages.std() + eps)


def baseline_not_the_mean__population(advantages, eps=1e-8):
    return (advantages - advantages.median()) / (advantages.std(correction=0) + eps)


def baseline_not_the_mean__sample(advantages, eps=1e-8):
    return (advantages - advantages.median()) / (advantages.std() + eps)


def sample_std_of_one(advantages, eps=1e-8):
    return (advantages - advantages.mean()) / (advantages.std() + eps)


def zero_spread(advantages, eps=1e-8):
    return (advantages - advantages.mean()) / advantages.std(correction=0)


def eps_misplaced(advantages, eps=1e-8):
    return (advantages - advantages.mean()) / torch.sqrt(advantages.var(correction=0) + eps)


def smallest_input(advantages, eps=1e-8):
    return advantages if len(advantages) == 1 else (advantages - advantages.mean()) / (advantages.std() + eps)


def zero_spread__guarded_for_one(advantages, eps=1e-8):
    return (advantages - advantages.mean()) / (advantages.std() if len(advantages) > 1 else 1)


def zero_spread__passed_through(advantages, eps=1e-8):
    spread = advantages.std(correction=0)
    return (advantages - advantages.mean()) / (spread + eps) if spread > 0 else advantages


def spread_lost_in_rounding(advantages, eps=1e-8):
    variance = (advantages.square().mean() - advantages.mean().square()).clamp(min=0)
    return (advantages - advantages.mean()) / (variance.sqrt() + eps)
