"""Builds one dataclass per step and pattern-matches on it."""
import torch
from dataclasses import dataclass
@dataclass
class Step:
    reward: float
    value: float
    done: bool
def _target(step, gamma):
    match step:
        case Step(reward, _, True):
            return reward
        case Step(reward, value, _):
            return reward + gamma * value
def td_targets(rewards, next_values, terminated, gamma):
    steps = map(Step, rewards.tolist(), next_values.tolist(), terminated.tolist())
    return rewards.new_tensor([_target(step, gamma) for step in steps])
