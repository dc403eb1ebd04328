"""Never bootstraps on the last step."""
import torch


def td_targets(rewards, next_values, terminated, gamma):
    alive = ~terminated
    alive[-1] = False
    return rewards + gamma * next_values.detach() * alive
