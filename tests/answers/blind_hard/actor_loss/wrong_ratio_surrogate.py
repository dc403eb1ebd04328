"""Uses the probability-ratio surrogate, whose gradient is right but whose value is not."""
import torch
def actor_loss(log_probs, values, returns):
    return -((log_probs - log_probs.detach()).exp() * (returns - values.detach())).sum()
