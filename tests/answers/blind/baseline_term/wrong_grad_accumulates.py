"""Never clears the gradient between actions."""
import torch


def baseline_term(logits, baselines):
    z = logits.clone().requires_grad_()
    pi = logits.softmax(0)
    total = torch.zeros_like(logits)
    for a in range(len(z)):
        z.log_softmax(0)[a].backward()
        total += pi[a] * baselines[a] * z.grad
    return total
