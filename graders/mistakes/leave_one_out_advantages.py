"""Wrong answers to leave_one_out_advantages. Each is named after its id in catalogue.toml."""

import torch


def sign_flipped(returns):
    return (returns.sum() - returns) / (len(returns) - 1) - returns


def own_return_included(returns):
    return returns - returns.mean()


def own_return_included__total(returns):
    return returns - returns.sum() / (len(returns) - 1)


def wrong_count(returns):
    return returns - (returns.sum() - returns) / len(returns)


def wrong_count__fixed(returns, k=3.0):
    return returns - (returns.sum() - returns) / k


def baseline_not_advantage(returns):
    return (returns.sum() - returns) / (len(returns) - 1)


def baseline_added(returns):
    return returns + (returns.sum() - returns) / (len(returns) - 1)


def constant_factor(returns, k=3.0):
    return k * (returns - (returns.sum() - returns) / (len(returns) - 1))


def normalised_inside(returns):
    return (returns - returns.mean()) / (returns.std() + 1e-8)


def equal_entries(returns):
    return torch.stack([own - returns[returns != own].mean() for own in returns])


def correction_inverted(returns):
    return (returns - returns.mean()) * (len(returns) - 1) / len(returns)
