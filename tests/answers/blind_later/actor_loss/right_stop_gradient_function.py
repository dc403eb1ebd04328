import torch


class StopGradient(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        return x.clone()

    @staticmethod
    def backward(ctx, grad):
        return torch.zeros_like(grad)


def actor_loss(log_probs, values, returns):
    return -(log_probs * (returns - StopGradient.apply(values))).sum()
