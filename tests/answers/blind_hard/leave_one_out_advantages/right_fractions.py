"""Computes with exact fractions and rounds once."""
import torch
from fractions import Fraction
def leave_one_out_advantages(returns):
    r = list(map(Fraction, returns.tolist()))
    total = sum(r)
    return returns.new_tensor([float(x - (total - x) / (len(r) - 1)) for x in r])
