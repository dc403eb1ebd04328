"""Exponentiates raw logits, which overflows float32 near 100."""
import torch


def baseline_term(logits, baselines):
    pi = logits.exp() / logits.exp().sum()
    return pi * (baselines - (pi * baselines).sum())
