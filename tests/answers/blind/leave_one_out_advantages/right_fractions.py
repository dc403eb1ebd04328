"""Works in exact fractions and rounds once."""
import torch
from fractions import Fraction


def leave_one_out_advantages(returns):
    gs = [Fraction(g) for g in returns.tolist()]
    total = sum(gs)
    return returns.new_tensor([float(g - (total - g) / (len(gs) - 1)) for g in gs])
