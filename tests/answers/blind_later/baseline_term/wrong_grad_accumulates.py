import torch


def baseline_term(logits, baselines):
    z = logits.clone().requires_grad_()
    total = torch.zeros_like(logits)
    for a, b in enumerate(baselines):
        logp = z.log_softmax(0)[a]
        logp.backward()
        total += logp.exp().item() * b * z.grad
    return total
