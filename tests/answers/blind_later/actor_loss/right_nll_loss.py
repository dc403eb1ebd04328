import logging

import torch
import torch.nn.functional as F

log = logging.getLogger(__name__)


def actor_loss(log_probs, values, returns):
    adv = torch.from_numpy(returns.numpy() - values.numpy(force=True))
    log.debug("mean advantage %s", adv.mean())
    nll = F.nll_loss(log_probs[:, None], torch.zeros(len(adv), dtype=torch.long), reduction="none")
    return (nll * adv).sum()
