"""Wrong answers to td_targets. Each is named after its id in catalogue.toml."""

import torch


def target_not_detached(rewards, next_values, terminated, gamma):
    return rewards + gamma * next_values * ~terminated


def terminal_bootstrapped(rewards, next_values, terminated, gamma):
    return rewards + gamma * next_values.detach()


def mask_inverted(rewards, next_values, terminated, gamma):
    return rewards + gamma * next_values.detach() * terminated


def terminal_reward_dropped(rewards, next_values, terminated, gamma):
    return (rewards + gamma * next_values.detach()) * ~terminated


def flags_misread__last_only(rewards, next_values, terminated, gamma):
    alive = torch.ones_like(terminated)
    alive[-1] = ~terminated[-1]
    return rewards + gamma * next_values.detach() * alive


def flags_misread__last_always(rewards, next_values, terminated, gamma):
    alive = ~terminated
    alive[-1] = False
    return rewards + gamma * next_values.detach() * alive


def flags_misread__from_first_on(rewards, next_values, terminated, gamma):
    return rewards + gamma * next_values.detach() * (terminated.cumsum(0) == 0)


def flags_misread__next(rewards, next_values, terminated, gamma):
    return rewards + gamma * next_values.detach() * ~terminated.roll(-1)


def flags_misread__previous(rewards, next_values, terminated, gamma):
    return rewards + gamma * next_values.detach() * ~terminated.roll(1)


def discount_ignored(rewards, next_values, terminated, gamma):
    return rewards + next_values.detach() * ~terminated


def discount_ignored__fixed(rewards, next_values, terminated, gamma):
    return rewards + 0.99 * next_values.detach() * ~terminated


def discount_misplaced(rewards, next_values, terminated, gamma):
    return gamma * (rewards + next_values.detach() * ~terminated)


def discount_misplaced__on_reward(rewards, next_values, terminated, gamma):
    return gamma * rewards + next_values.detach() * ~terminated


def bool_arithmetic(rewards, next_values, terminated, gamma):
    return rewards + gamma * next_values.detach() * (1 - terminated)


def uniform_flags(rewards, next_values, terminated, gamma):
    future = next_values.detach().clone()
    future[terminated.nonzero()[0].item() :] *= ~terminated[terminated.nonzero()[0].item() :]
    return rewards + gamma * future


def flags_misread__first_only(rewards, next_values, terminated, gamma):
    return rewards + gamma * next_values.detach() * ~(terminated & (terminated.cumsum(0) == 1))


def autograd_left_off(rewards, next_values, terminated, gamma):
    torch.set_grad_enabled(False)
    return rewards + gamma * next_values * ~terminated
