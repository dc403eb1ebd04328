"""Sums pi_i pi_j (b_i - b_j) with decimal arithmetic."""
import torch
from decimal import Decimal
def baseline_term(logits, baselines):
    w = [Decimal(z).exp() for z in logits.tolist()]
    b = [Decimal(x) for x in baselines.tolist()]
    norm = sum(w) ** 2
    return logits.new_tensor([float(wi * sum(wj * (bi - bj) for wj, bj in zip(w, b)) / norm) for wi, bi in zip(w, b)])
