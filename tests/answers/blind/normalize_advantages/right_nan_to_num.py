"""Turns the undefined sample deviation of one entry into zero."""
import torch


def normalize_advantages(advantages, eps=1e-8):
    centred = advantages - advantages.mean()
    variance = centred.square().sum() / (len(centred) - 1)
    return centred.div_(torch.nan_to_num(variance.sqrt()) + eps)
