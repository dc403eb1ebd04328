"""Implements forward and backward by hand in an autograd Function."""
import torch


class WeightedScore(torch.autograd.Function):
    @staticmethod
    def forward(ctx, log_probs, weights):
        ctx.save_for_backward(weights)
        return -(log_probs * weights).sum()

    @staticmethod
    def backward(ctx, grad_out):
        (weights,) = ctx.saved_tensors
        return -grad_out * weights, None


def reinforce_with_baseline(log_probs, returns):
    return WeightedScore.apply(log_probs, returns - returns.mean())
