import torch


def actor_loss(log_probs, values, returns):
    policy_losses = []
    for log_prob, value, R in zip(log_probs, values, returns):
        advantage = R - value.item()
        policy_losses.append(-log_prob * advantage)
    return torch.stack(policy_losses).sum()
