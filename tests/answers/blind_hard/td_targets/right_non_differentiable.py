"""A custom Function marks its output as non-differentiable."""
import torch
class _Target(torch.autograd.Function):
    @staticmethod
    def forward(ctx, rewards, next_values, terminated, gamma):
        out = rewards + gamma * next_values.masked_fill(terminated, 0)
        ctx.mark_non_differentiable(out)
        return out
def td_targets(rewards, next_values, terminated, gamma):
    return _Target.apply(rewards, next_values, terminated, gamma)
