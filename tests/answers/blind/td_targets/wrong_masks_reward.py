"""Zeroes the reward at terminal steps too."""
import torch


def td_targets(rewards, next_values, terminated, gamma):
    return (rewards + gamma * next_values.detach()) * (~terminated)
