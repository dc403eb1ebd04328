"""Resets the running return at any reward of exactly zero, taking it for padding."""
import torch
def rewards_to_go(rewards, gamma):
    out, running = [], 0.0
    for r in reversed(rewards.tolist()):
        running = r + gamma * running if r else 0.0
        out.append(running)
    return rewards.new_tensor(out[::-1])
