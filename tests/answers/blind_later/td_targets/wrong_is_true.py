import torch


@torch.no_grad()
def td_targets(rewards, next_values, terminated, gamma):
    out = torch.zeros_like(rewards)
    for t in range(len(rewards)):
        if terminated[t] is True:
            out[t] = rewards[t]
        else:
            out[t] = rewards[t] + gamma * next_values[t]
    return out
