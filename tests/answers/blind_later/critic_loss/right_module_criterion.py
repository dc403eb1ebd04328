from torch import Tensor, nn

_criterion = nn.MSELoss(reduction="none")


def critic_loss(values: Tensor, returns: Tensor) -> Tensor:
    return _criterion(values.unsqueeze(1), returns.unsqueeze(1)).mean()
