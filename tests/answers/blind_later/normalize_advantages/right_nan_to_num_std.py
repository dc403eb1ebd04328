import warnings

import torch


@torch.no_grad()
def normalize_advantages(advantages: torch.Tensor, eps: float = 1e-8) -> torch.Tensor:
    assert eps > 0
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the sample std of one number is NaN
        std, mean = torch.std_mean(advantages)
    return advantages.clone().sub_(mean).div_(std.nan_to_num(0.0) + eps)
