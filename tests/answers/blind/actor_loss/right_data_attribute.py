"""Uses the data attribute and flips the subtraction to absorb the sign."""
import torch


actor_loss = lambda log_probs, values, returns: log_probs @ (values.data - returns)
