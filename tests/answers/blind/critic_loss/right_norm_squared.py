"""Squares the vector norm, whose subgradient at zero is zero."""
import torch


critic_loss = lambda values, returns: torch.linalg.vector_norm(values - returns) ** 2 / len(values)
