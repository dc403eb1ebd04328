"""Sums the squared spectrum of the errors, by Parseval's identity."""
import torch
def critic_loss(values, returns):
    spectrum = torch.fft.fft((values - returns).double(), norm="forward")
    return torch.view_as_real(spectrum).square().sum().to(values.dtype)
