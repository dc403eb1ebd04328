"""Centres the baselines on their plain mean instead of their mean under pi."""
import torch


def baseline_term(logits, baselines):
    return logits.softmax(0) * (baselines - baselines.mean())
