"""Gets the backward recurrence as the gradient of a forward eligibility trace."""
import torch
def gae_advantages(rewards, values, next_values, terminated, truncated, gamma, lam):
    delta = (rewards + gamma * next_values * ~terminated - values).detach()
    cuts = (terminated | truncated).tolist()
    def objective(x):
        trace, traces = 0.0, []
        for item, cut in zip(x.unbind(), cuts):
            trace = trace + item
            traces.append(trace)
            trace = 0.0 if cut else gamma * lam * trace
        return torch.stack(traces) @ delta
    return torch.func.grad(objective)(torch.zeros_like(delta))
