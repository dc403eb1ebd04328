"""Convolves the reversed rewards with the discounts by a zero-padded FFT in float64."""
import torch
def rewards_to_go(rewards, gamma):
    n = len(rewards)
    kernel = gamma ** torch.arange(n, dtype=torch.float64)
    spectrum = torch.fft.rfft(rewards.double().flip(0), 2 * n) * torch.fft.rfft(kernel, 2 * n)
    return torch.fft.irfft(spectrum, 2 * n)[:n].flip(0).to(rewards.dtype)
