"""The value is right, but a hook clips each log-probability's gradient to 500."""
import torch
def actor_loss(log_probs, values, returns):
    lp = log_probs.clone()
    if lp.requires_grad:
        lp.register_hook(lambda g: g.clamp(-500, 500))
    return -(lp * (returns - values.detach())).sum()
