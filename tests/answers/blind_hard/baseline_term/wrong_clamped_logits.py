"""Clamps logits to [-80, 80] against overflow, erasing differences beyond that."""
import torch
def baseline_term(logits, baselines):
    pi = logits.clamp(-80, 80).softmax(0)
    return pi * (baselines - pi @ baselines)
