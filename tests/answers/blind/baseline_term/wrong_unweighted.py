"""Leaves out the weight pi(a)."""
import torch


def baseline_term(logits, baselines):
    scores = torch.eye(len(logits), dtype=logits.dtype) - logits.softmax(0)
    return baselines @ scores
