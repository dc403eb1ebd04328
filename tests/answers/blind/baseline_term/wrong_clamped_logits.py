"""Clamps logits to 20 for safety, which changes the policy at large logits."""
import torch


def baseline_term(logits, baselines):
    e = logits.clamp(-20, 20).exp()
    pi = e / e.sum()
    return pi * (baselines - pi @ baselines)
