"""Supplies the gradient with a custom autograd Function."""
import torch
class _Loss(torch.autograd.Function):
    @staticmethod
    def forward(ctx, log_probs, weights):
        ctx.save_for_backward(weights)
        return log_probs @ weights
    @staticmethod
    def backward(ctx, grad):
        return grad * ctx.saved_tensors[0], None
def reinforce_with_baseline(log_probs, returns):
    return _Loss.apply(log_probs, returns.mean() - returns)
