"""Scales the centred returns by N over N - 1."""
import torch


def leave_one_out_advantages(returns):
    n = returns.shape[0]
    return (returns - returns.mean()).mul(n / (n - 1))
