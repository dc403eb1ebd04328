"""Wrong answers to baseline_term. Each is named after its id in catalogue.toml."""

import torch


def sign_flipped(logits, baselines):
    probs = torch.softmax(logits, dim=0)
    return probs * (probs @ baselines - baselines)


def constant_factor(logits, baselines, k=3.0):
    probs = torch.softmax(logits, dim=0)
    return k * probs * (baselines - probs @ baselines)


def mean_not_sum(logits, baselines):
    probs = torch.softmax(logits, dim=0)
    return probs * (baselines - probs @ baselines) / len(logits)


def actions_not_weighted(logits, baselines):
    probs = torch.softmax(logits, dim=0)
    return baselines - probs * baselines.sum()


def actions_not_weighted__uniform(logits, baselines):
    probs = torch.softmax(logits, dim=0)
    return (baselines - probs * baselines.sum()) / len(logits)


def actions_not_weighted__outer(logits, baselines):
    probs = torch.softmax(logits, dim=0)
    return baselines - probs @ baselines


def actions_not_weighted__inner(logits, baselines):
    probs = torch.softmax(logits, dim=0)
    return probs * (baselines - baselines.mean())


def softmax_coupling_missed(logits, baselines):
    probs = torch.softmax(logits, dim=0)
    return probs * baselines


def softmax_coupling_missed__diagonal(logits, baselines):
    probs = torch.softmax(logits, dim=0)
    return probs * baselines * (1 - probs)


def log_probability_not_its_gradient(logits, baselines):
    probs = torch.softmax(logits, dim=0)
    return probs * baselines * probs.log()


def weights_differentiated(logits, baselines):
    x = logits.clone().requires_grad_()
    return torch.autograd.grad((x.softmax(0) * baselines * x.log_softmax(0)).sum(), x)[0]


def probabilities_not_logs(logits, baselines):
    probs = torch.softmax(logits, dim=0)
    return probs * (probs * baselines - probs @ (probs * baselines))


def logits_not_normalised(logits, baselines):
    return logits * (baselines - logits @ baselines)


def logits_not_normalised__exp(logits, baselines):
    return logits.exp() * (baselines - logits.exp() @ baselines)


def unstable_softmax(logits, baselines):
    probs = logits.exp() / logits.exp().sum()
    return probs * (baselines - probs @ baselines)


def scores_accumulate(logits, baselines):
    probs = torch.softmax(logits, dim=0)
    return (probs * baselines) @ (torch.eye(len(logits)) - probs).cumsum(0)
