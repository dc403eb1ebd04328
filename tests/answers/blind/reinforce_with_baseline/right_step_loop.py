"""Accumulates the loss step by step with Python floats as weights."""
import statistics
import torch


def reinforce_with_baseline(log_probs, returns):
    gs = returns.tolist()
    b = statistics.fmean(gs)
    loss = 0
    for lp, g in zip(log_probs, gs):
        loss = loss - lp * (g - b)
    return loss
