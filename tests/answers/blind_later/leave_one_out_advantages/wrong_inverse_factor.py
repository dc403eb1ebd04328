def leave_one_out_advantages(returns):
    n = len(returns)
    return (returns - returns.mean()) * (n - 1) / n
