"""Runs inside the worker: feed actor_loss from real networks, and report where its gradient goes."""

import torch


def actor_critic_gradients(actor_loss, obs, returns, trunk, actor, head, shared):
    seen = {}
    for mode in ("live", "fixed"):
        arrays = {"trunk": trunk, "critic_trunk": trunk, "actor": actor, "head": head}
        weights = {name: torch.tensor(array, requires_grad=True) for name, array in arrays.items()}
        features = (torch.tensor(obs) @ weights["trunk"]).sin()
        critic_features = features if shared else (torch.tensor(obs) @ weights["critic_trunk"]).sin()
        values = critic_features @ weights["head"]
        if mode == "fixed":
            values = values.new_tensor(values.tolist(), requires_grad=True).clone()
        loss = actor_loss((features @ weights["actor"]).log_softmax(dim=1)[:, 0].clone(), values, torch.tensor(returns))
        if getattr(loss, "requires_grad", False) and weights["actor"].grad is None:
            loss.sum().backward()
        seen[mode] = {
            name: (torch.zeros_like(weight) if weight.grad is None else weight.grad).flatten().numpy()
            for name, weight in weights.items()
        }
    return seen
