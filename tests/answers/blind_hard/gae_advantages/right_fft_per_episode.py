"""Splits into episodes and discounts each by FFT in float64."""
import torch
def _discount(x, rate):
    n = len(x)
    kernel = torch.fft.rfft(rate ** torch.arange(n, dtype=x.dtype), 2 * n)
    return torch.fft.irfft(torch.fft.rfft(x, 2 * n) * kernel.conj(), 2 * n)[:n]
def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    delta = (rewards + gamma * next_values * ~terminated - values).detach()
    starts = ((terminated | truncated)[:-1].nonzero().flatten() + 1).tolist()
    return torch.cat([_discount(e, gamma * lam) for e in delta.double().tensor_split(starts)]).to(rewards.dtype)
