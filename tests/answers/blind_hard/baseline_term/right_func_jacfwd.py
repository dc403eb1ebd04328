"""Contracts the forward-mode Jacobian of log_softmax with pi times b."""
import torch
def baseline_term(logits, baselines):
    return (logits.softmax(0) * baselines) @ torch.func.jacfwd(lambda z: z.log_softmax(0))(logits)
