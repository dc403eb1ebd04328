"""Uses the statistics module's population deviation and logs it."""
import torch
import logging
import statistics
log = logging.getLogger(__name__)
def normalize_advantages(advantages, eps=1e-8):
    xs = advantages.tolist()
    mean, std = statistics.mean(xs), statistics.pstdev(xs)
    if std == 0:
        log.warning("all %d advantages are equal", len(xs))
    return ((advantages.double() - mean) / (std + eps)).to(advantages.dtype)
