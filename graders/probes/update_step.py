"""Runs inside the worker: call update_step on real networks, and report what changed."""

import torch
from torch import nn

OPTIMIZERS = {
    "SGD": lambda parameters: torch.optim.SGD(parameters, lr=0.01),
    "SGD with momentum": lambda parameters: torch.optim.SGD(parameters, lr=0.01, momentum=0.5),
    "SGD with weight decay": lambda parameters: torch.optim.SGD(parameters, lr=0.01, weight_decay=2.0),
    "Adam": lambda parameters: torch.optim.Adam(parameters, lr=0.05),
}


class Affine(nn.Module):
    """Weights of shape (obs_dim + 1, ...), whose last row is the bias."""

    def __init__(self, weights):
        super().__init__()
        self.weight, self.bias = (nn.Parameter(torch.tensor(part)) for part in (weights[:-1], weights[-1]))

    def forward(self, obs):
        return obs @ self.weight + self.bias

    def flat(self):
        return torch.tensor(self.weight.flatten().tolist() + self.bias.flatten().tolist(), dtype=torch.float64)


def calls(update_step, policy, critic, optimizer, obs, actions, returns):
    """One call for each batch in `obs`, on the same networks and optimizers."""
    networks = Affine(policy), Affine(critic)
    optimizers = [OPTIMIZERS[optimizer](network.parameters()) for network in networks]
    seen = []
    for batch in zip(obs, actions, returns, strict=True):
        tensors = [torch.tensor(array) for array in batch]
        before = [network.flat() for network in networks]
        losses = update_step(*networks, *optimizers, *tensors)
        is_pair = isinstance(losses, tuple | list) and len(losses) == 2
        seen.append(
            {
                "changes": [(network.flat() - old).numpy() for network, old in zip(networks, before, strict=True)],
                "losses": [float(loss) for loss in losses] if is_pair else None,
                "kinds": [_kind(loss) for loss in (losses if is_pair else [losses])],
                "edited": [
                    name
                    for name, tensor, array in zip(("obs", "actions", "returns"), tensors, batch, strict=True)
                    if tensor.requires_grad or tensor.tolist() != array.tolist()
                ],
            }
        )
    return seen


def _kind(value):
    return "float" if isinstance(value, float) else type(value).__name__
