"""Keeps only the diagonal of the softmax Jacobian."""
import torch


def baseline_term(logits, baselines):
    pi = logits.softmax(0)
    return pi * baselines * (1 - pi)
