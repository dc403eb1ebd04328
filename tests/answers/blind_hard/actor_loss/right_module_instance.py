"""An nn.Module instance that rebuilds the values from Python floats."""
import torch
class ActorLoss(torch.nn.Module):
    def forward(self, log_probs, values, returns):
        weights = log_probs.new_tensor(values.tolist()) - returns
        return (log_probs[None] @ weights[:, None]).reshape(())
actor_loss = ActorLoss()
