import torch


def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    with torch.no_grad():
        advantages = rewards + gamma * next_values * ~terminated - values
        dones = terminated | truncated
        for t in reversed(range(len(rewards) - 1)):
            nextnonterminal = 1.0 - float(dones[t + 1])
            advantages[t] += gamma * lam * nextnonterminal * advantages[t + 1]
    return advantages
