"""Computes the advantages in NumPy and prints the baseline."""
import torch


def reinforce_with_baseline(log_probs, returns):
    g = returns.numpy()
    print("baseline =", g.mean())
    return torch.sum(-log_probs * torch.from_numpy(g - g.mean()))
