import torch


def rewards_to_go(rewards, gamma):
    G = rewards.detach().cpu().numpy()
    for t in range(len(G) - 2, -1, -1):
        G[t] += gamma * G[t + 1]
    return torch.tensor(G)
