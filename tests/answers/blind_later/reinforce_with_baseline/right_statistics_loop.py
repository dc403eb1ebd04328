import statistics


def reinforce_with_baseline(log_probs, returns):
    b = statistics.fmean(returns.tolist())
    loss = 0
    for lp, G in zip(log_probs, returns.tolist()):
        loss -= lp * (G - b)
    print(f"baseline={b:.2f} loss={loss.item():.3f}")
    return loss
