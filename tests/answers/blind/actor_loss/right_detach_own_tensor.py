"""Calls detach_ on its own temporary, not on an input."""
import torch


def actor_loss(log_probs, values, returns):
    adv = returns - values
    adv.detach_()
    print("mean advantage", float(adv.mean()))
    return -len(adv) * (log_probs * adv).mean()
