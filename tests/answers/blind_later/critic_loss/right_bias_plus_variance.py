import torch


def critic_loss(values, returns):
    var, bias = torch.var_mean(returns - values, correction=0)
    print(f"critic bias {bias.item():+.3f}, error variance {var.item():.3f}")
    return var + bias**2
