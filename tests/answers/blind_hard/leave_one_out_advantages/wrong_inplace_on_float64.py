"""Relies on double() to copy, so float64 inputs are centred in place."""
import torch
def leave_one_out_advantages(returns):
    work = returns.double()
    work -= work.mean()
    return (work * len(work) / (len(work) - 1)).to(returns.dtype)
