import torch


def baseline_term(logits, baselines):
    z = logits.detach().clone().requires_grad_(True)
    pi = torch.softmax(z, dim=0)
    (grad,) = torch.autograd.grad(torch.log(pi), z, grad_outputs=pi.detach() * baselines)
    return grad
