from typing import NamedTuple

import torch


class Step(NamedTuple):
    reward: float
    next_value: float
    done: bool

    def target(self, gamma: float) -> float:
        return self.reward if self.done else self.reward + gamma * self.next_value


def td_targets(rewards, next_values, terminated, gamma):
    steps = map(Step, rewards.tolist(), next_values.tolist(), terminated.tolist())
    return torch.tensor([s.target(gamma) for s in steps], dtype=rewards.dtype)
