"""Wrong answers to gae_advantages. Each is named after its id in catalogue.toml."""

import torch


def target_not_detached(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = rewards + gamma * next_values * ~terminated - values
    ends = terminated | truncated
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in reversed(range(len(deltas))):
        advantages[t] = tail = deltas[t] + gamma * lam * tail * (not ends[t])
    return advantages


def terminal_bootstrapped(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = (rewards + gamma * next_values - values).detach()
    ends = terminated | truncated
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in reversed(range(len(deltas))):
        advantages[t] = tail = deltas[t] + gamma * lam * tail * (not ends[t])
    return advantages


def terminal_bootstrapped__no_masks(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = (rewards + gamma * next_values - values).detach()
    ends = torch.zeros_like(terminated)
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in reversed(range(len(deltas))):
        advantages[t] = tail = deltas[t] + gamma * lam * tail * (not ends[t])
    return advantages


def truncation_as_termination(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = (rewards + gamma * next_values * ~(terminated | truncated) - values).detach()
    ends = terminated | truncated
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in reversed(range(len(deltas))):
        advantages[t] = tail = deltas[t] + gamma * lam * tail * (not ends[t])
    return advantages


def truncation_as_termination__swapped(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = (rewards + gamma * next_values * ~truncated - values).detach()
    ends = terminated | truncated
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in reversed(range(len(deltas))):
        advantages[t] = tail = deltas[t] + gamma * lam * tail * (not ends[t])
    return advantages


def crosses_episodes(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = (rewards + gamma * next_values * ~terminated - values).detach()
    ends = terminated
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in reversed(range(len(deltas))):
        advantages[t] = tail = deltas[t] + gamma * lam * tail * (not ends[t])
    return advantages


def crosses_episodes__terminated(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = (rewards + gamma * next_values * ~terminated - values).detach()
    ends = truncated
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in reversed(range(len(deltas))):
        advantages[t] = tail = deltas[t] + gamma * lam * tail * (not ends[t])
    return advantages


def crosses_episodes__both_needed(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = (rewards + gamma * next_values * ~terminated - values).detach()
    ends = terminated & truncated
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in reversed(range(len(deltas))):
        advantages[t] = tail = deltas[t] + gamma * lam * tail * (not ends[t])
    return advantages


def flags_misread__next(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = (rewards + gamma * next_values * ~terminated - values).detach()
    ends = (terminated | truncated).roll(-1)
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in reversed(range(len(deltas))):
        advantages[t] = tail = deltas[t] + gamma * lam * tail * (not ends[t])
    return advantages


def flags_misread__previous(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = (rewards + gamma * next_values * ~terminated - values).detach()
    ends = (terminated | truncated).roll(1)
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in reversed(range(len(deltas))):
        advantages[t] = tail = deltas[t] + gamma * lam * tail * (not ends[t])
    return advantages


def trace_decay_wrong__gamma(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = (rewards + gamma * next_values * ~terminated - values).detach()
    ends = terminated | truncated
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in reversed(range(len(deltas))):
        advantages[t] = tail = deltas[t] + gamma * tail * (not ends[t])
    return advantages


def trace_decay_wrong__lam(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = (rewards + gamma * next_values * ~terminated - values).detach()
    ends = terminated | truncated
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in reversed(range(len(deltas))):
        advantages[t] = tail = deltas[t] + lam * tail * (not ends[t])
    return advantages


def trace_decay_wrong__swapped(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = (rewards + lam * next_values * ~terminated - values).detach()
    ends = terminated | truncated
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in reversed(range(len(deltas))):
        advantages[t] = tail = deltas[t] + gamma * lam * tail * (not ends[t])
    return advantages


def future_cut_short(rewards, values, next_values, terminated, truncated, gamma, lam):
    return (rewards + gamma * next_values * ~terminated - values).detach()


def discount_ignored(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = (rewards + next_values * ~terminated - values).detach()
    ends = terminated | truncated
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in reversed(range(len(deltas))):
        advantages[t] = tail = deltas[t] + gamma * lam * tail * (not ends[t])
    return advantages


def returns_not_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = (rewards + gamma * next_values * ~terminated - values).detach()
    ends = terminated | truncated
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in reversed(range(len(deltas))):
        advantages[t] = tail = deltas[t] + gamma * lam * tail * (not ends[t])
    return advantages + values.detach()


def no_baseline(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = (rewards + gamma * next_values * ~terminated).detach()
    ends = terminated | truncated
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in reversed(range(len(deltas))):
        advantages[t] = tail = deltas[t] + gamma * lam * tail * (not ends[t])
    return advantages


def past_rewards(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = (rewards + gamma * next_values * ~terminated - values).detach()
    ends = terminated | truncated
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in range(len(deltas)):
        advantages[t] = tail = deltas[t] + gamma * lam * tail * (not ends[t])
    return advantages


def order_reversed(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = (rewards + gamma * next_values * ~terminated - values).detach()
    ends = terminated | truncated
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in reversed(range(len(deltas))):
        advantages[t] = tail = deltas[t] + gamma * lam * tail * (not ends[t])
    return advantages.flip(0)


def sign_flipped(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = (rewards + gamma * next_values * ~terminated - values).detach()
    ends = terminated | truncated
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in reversed(range(len(deltas))):
        advantages[t] = tail = deltas[t] + gamma * lam * tail * (not ends[t])
    return -advantages


def normalised_inside(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = (rewards + gamma * next_values * ~terminated - values).detach()
    ends = terminated | truncated
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in reversed(range(len(deltas))):
        advantages[t] = tail = deltas[t] + gamma * lam * tail * (not ends[t])
    return (advantages - advantages.mean()) / (advantages.std() + 1e-8)


def next_values_ignored(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = (rewards + gamma * torch.cat([values[1:], next_values[-1:]]) * ~terminated - values).detach()
    ends = terminated | truncated
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in reversed(range(len(deltas))):
        advantages[t] = tail = deltas[t] + gamma * lam * tail * (not ends[t])
    return advantages


def next_values_ignored__zero(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = (rewards + gamma * torch.cat([values[1:], values.new_zeros(1)]) * ~terminated - values).detach()
    ends = terminated | truncated
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in reversed(range(len(deltas))):
        advantages[t] = tail = deltas[t] + gamma * lam * tail * (not ends[t])
    return advantages


def next_values_ignored__within_episodes(rewards, values, next_values, terminated, truncated, gamma, lam):
    ends = terminated | truncated
    following = torch.where(ends, next_values, torch.cat([values[1:], next_values[-1:]]))
    deltas = (rewards + gamma * following * ~terminated - values).detach()
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in reversed(range(len(deltas))):
        advantages[t] = tail = deltas[t] + gamma * lam * tail * (not ends[t])
    return advantages


def both_flags(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = (rewards + gamma * next_values * ~terminated - values).detach()
    ends = terminated.float() + truncated.float()
    advantages, tail = torch.zeros_like(deltas), 0.0
    for t in reversed(range(len(deltas))):
        advantages[t] = tail = deltas[t] + gamma * lam * tail * (1 - ends[t])
    return advantages
