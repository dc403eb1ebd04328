"""A custom backward ignores the incoming gradient, so scaling the loss does not scale its gradient."""
import torch
class _Loss(torch.autograd.Function):
    @staticmethod
    def forward(ctx, log_probs, weights):
        ctx.save_for_backward(weights)
        return log_probs @ weights
    @staticmethod
    def backward(ctx, grad):
        return ctx.saved_tensors[0].clone(), None
def reinforce_with_baseline(log_probs, returns):
    return _Loss.apply(log_probs, returns.mean() - returns)
