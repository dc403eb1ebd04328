"""Removes the zero-frequency component and rescales by N/(N - 1)."""
import torch
def leave_one_out_advantages(returns):
    n = len(returns)
    spectrum = torch.fft.rfft(returns.double())
    spectrum[0] = 0
    return (torch.fft.irfft(spectrum, n) * n / (n - 1)).to(returns.dtype)
