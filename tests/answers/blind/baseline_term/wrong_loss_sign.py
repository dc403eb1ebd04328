"""Returns the gradient of the loss, the negative of the term."""
import torch


def baseline_term(logits, baselines):
    pi = logits.softmax(0)
    return pi * (pi @ baselines - baselines)
