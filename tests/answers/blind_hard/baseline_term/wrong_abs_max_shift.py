"""Shifts by the largest absolute logit, so all-negative large logits give NaN in float32."""
import torch
def baseline_term(logits, baselines):
    w = (logits - logits.abs().max()).exp()
    pi = w / w.sum()
    return pi * (baselines - pi @ baselines)
