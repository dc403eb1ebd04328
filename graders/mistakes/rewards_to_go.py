"""Wrong answers to rewards_to_go. Each is named after its id in catalogue.toml."""

import torch


def whole_episode_return(rewards, gamma):
    powers = gamma ** torch.arange(len(rewards), dtype=rewards.dtype)
    return (rewards * powers).sum().repeat(len(rewards))


def whole_episode_return__undiscounted(rewards, gamma):
    return rewards.sum().repeat(len(rewards))


def whole_episode_return__one_number(rewards, gamma):
    powers = gamma ** torch.arange(len(rewards), dtype=rewards.dtype)
    return (rewards * powers).sum()


def discount_ignored(rewards, gamma):
    returns = []
    tail = 0.0
    for reward in reversed(rewards.tolist()):
        tail = reward + tail
        returns.append(tail)
    return torch.tensor(returns[::-1], dtype=rewards.dtype)


def discount_ignored__fixed_99(rewards, gamma):
    returns = []
    tail = 0.0
    for reward in reversed(rewards.tolist()):
        tail = reward + 0.99 * tail
        returns.append(tail)
    return torch.tensor(returns[::-1], dtype=rewards.dtype)


def discount_ignored__fixed_9(rewards, gamma):
    returns = []
    tail = 0.0
    for reward in reversed(rewards.tolist()):
        tail = reward + 0.9 * tail
        returns.append(tail)
    return torch.tensor(returns[::-1], dtype=rewards.dtype)


def discounted_from_start(rewards, gamma):
    powers = gamma ** torch.arange(len(rewards), dtype=rewards.dtype)
    return (rewards * powers).flip(0).cumsum(0).flip(0)


def order_reversed(rewards, gamma):
    returns = []
    tail = 0.0
    for reward in reversed(rewards.tolist()):
        tail = reward + gamma * tail
        returns.append(tail)
    return torch.tensor(returns, dtype=rewards.dtype)


def past_rewards(rewards, gamma):
    returns = []
    tail = 0.0
    for reward in rewards.tolist():
        tail = reward + gamma * tail
        returns.append(tail)
    return torch.tensor(returns, dtype=rewards.dtype)


def past_rewards__reversed(rewards, gamma):
    returns = []
    tail = 0.0
    for reward in rewards.tolist():
        tail = reward + gamma * tail
        returns.append(tail)
    return torch.tensor(returns[::-1], dtype=rewards.dtype)


def past_rewards__cumulative(rewards, gamma):
    powers = gamma ** torch.arange(len(rewards), dtype=rewards.dtype)
    return (rewards * powers).cumsum(0)


def rewards_off_by_one(rewards, gamma):
    returns = rewards.clone()
    for t in reversed(range(len(rewards) - 1)):
        returns[t] = rewards[t + 1] + gamma * returns[t + 1]
    return returns


def rewards_off_by_one__excludes_own(rewards, gamma):
    returns = torch.zeros_like(rewards)
    for t in reversed(range(len(rewards) - 1)):
        returns[t] = rewards[t + 1] + gamma * returns[t + 1]
    return returns


def step_skipped__last(rewards, gamma):
    returns = torch.zeros_like(rewards)
    for t in reversed(range(len(rewards) - 1)):
        returns[t] = rewards[t] + gamma * returns[t + 1]
    return returns


def step_skipped__first(rewards, gamma):
    returns = rewards.clone()
    for t in reversed(range(1, len(rewards) - 1)):
        returns[t] = rewards[t] + gamma * returns[t + 1]
    return returns


def step_skipped__first_zero(rewards, gamma):
    returns = torch.zeros_like(rewards)
    tail = 0.0
    for t in range(len(rewards) - 1, 0, -1):
        returns[t] = tail = rewards[t] + gamma * tail
    return returns


def discount_misplaced(rewards, gamma):
    returns = []
    tail = 0.0
    for reward in reversed(rewards.tolist()):
        tail = gamma * (reward + tail)
        returns.append(tail)
    return torch.tensor(returns[::-1], dtype=rewards.dtype)


def discount_misplaced__on_reward(rewards, gamma):
    returns = []
    tail = 0.0
    for reward in reversed(rewards.tolist()):
        tail = gamma * reward + tail
        returns.append(tail)
    return torch.tensor(returns[::-1], dtype=rewards.dtype)


def discount_misplaced__once(rewards, gamma):
    return rewards + gamma * (rewards.flip(0).cumsum(0).flip(0) - rewards)


def future_cut_short(rewards, gamma):
    returns = rewards.clone()
    for t in reversed(range(len(rewards) - 1)):
        returns[t] = rewards[t] + gamma * rewards[t + 1]
    return returns


def future_cut_short__own_only(rewards, gamma):
    powers = gamma ** torch.arange(len(rewards), dtype=rewards.dtype)
    return rewards * powers


def normalised_inside(rewards, gamma):
    returns = []
    tail = 0.0
    for reward in reversed(rewards.tolist()):
        tail = reward + gamma * tail
        returns.append(tail)
    return (x := torch.tensor(returns[::-1], dtype=rewards.dtype)).sub(x.mean()) / (x.std() + 1e-8)


def rounded_to_integers(rewards, gamma):
    returns = []
    tail = 0.0
    for reward in reversed(rewards.tolist()):
        tail = reward + gamma * tail
        returns.append(tail)
    return torch.tensor(returns[::-1]).long()


def divides_by_powers(rewards, gamma):
    powers = gamma ** torch.arange(len(rewards), dtype=rewards.dtype)
    return (rewards * powers).flip(0).cumsum(0).flip(0) / powers


def divides_by_powers__zero_guarded(rewards, gamma):
    if gamma == 0:
        return rewards.clone()
    powers = gamma ** torch.arange(len(rewards), dtype=rewards.dtype)
    return (rewards * powers).flip(0).cumsum(0).flip(0) / powers


def gamma_at_an_end(rewards, gamma):
    gamma = gamma or 0.99
    returns = []
    tail = 0.0
    for reward in reversed(rewards.tolist()):
        tail = reward + gamma * tail
        returns.append(tail)
    return torch.tensor(returns[::-1], dtype=rewards.dtype)


def large_input(rewards, gamma):
    powers = gamma ** torch.arange(len(rewards), dtype=rewards.dtype)
    return torch.stack([rewards[t : t + 100] @ powers[: len(rewards[t : t + 100])] for t in range(len(rewards))])


def not_a_tensor(rewards, gamma):
    returns = []
    tail = 0.0
    for reward in reversed(rewards.tolist()):
        tail = reward + gamma * tail
        returns.append(tail)
    return returns[::-1]


def dtype_not_kept(rewards, gamma):
    returns = []
    tail = 0.0
    for reward in reversed(rewards.tolist()):
        tail = reward + gamma * tail
        returns.append(tail)
    return torch.tensor(returns[::-1])


def input_edited(rewards, gamma):
    returns = rewards
    for t in reversed(range(len(rewards) - 1)):
        returns[t] = rewards[t] + gamma * returns[t + 1]
    return returns


def negative_step_slice(rewards, gamma):
    return rewards[::-1].cumsum(0)[::-1]


def constant_result(rewards, gamma):
    return torch.zeros_like(rewards)
