"""Wrong answers to ValueNet. Each is named after its id in catalogue.toml."""

from torch import nn


class trailing_axis(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(obs_dim, hidden), nn.Tanh(), nn.Linear(hidden, 1))

    def forward(self, obs):
        return self.layers(obs)


class linear_network(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(obs_dim, hidden), nn.Linear(hidden, 1))

    def forward(self, obs):
        return self.layers(obs).squeeze(-1)


class output_bounded(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(obs_dim, hidden), nn.Tanh(), nn.Linear(hidden, 1), nn.Tanh())

    def forward(self, obs):
        return self.layers(obs).squeeze(-1)


class output_bounded__clamped(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(obs_dim, hidden), nn.Tanh(), nn.Linear(hidden, 1))

    def forward(self, obs):
        return self.layers(obs).squeeze(-1).clamp(-500, 500)


class layers_not_registered(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.body = [nn.Linear(obs_dim, hidden)]
        self.head = nn.Linear(hidden, 1)

    def forward(self, obs):
        return self.head(self.body[0](obs).tanh()).squeeze(-1)


class not_deterministic(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(obs_dim, hidden), nn.Tanh(), nn.Dropout(0.1), nn.Linear(hidden, 1))

    def forward(self, obs):
        return self.layers(obs).squeeze(-1)


class rows_interact(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(obs_dim, hidden), nn.Tanh(), nn.Linear(hidden, 1))

    def forward(self, obs):
        return self.layers(obs - obs.mean(0)).squeeze(-1)


class cannot_learn(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(obs_dim, hidden), nn.Tanh(), nn.Linear(hidden, 1))
        for parameter in self.parameters():
            nn.init.zeros_(parameter)

    def forward(self, obs):
        return self.layers(obs).squeeze(-1)


class graph_cut(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(obs_dim, hidden), nn.Tanh(), nn.Linear(hidden, 1))

    def forward(self, obs):
        return self.layers[2](self.layers[:2](obs).detach()).squeeze(-1)


class single_observation(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(obs_dim, hidden), nn.Tanh(), nn.Linear(hidden, 1))

    def forward(self, obs):
        return self.layers(obs).squeeze()


class obs_dim_ignored(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(4, hidden), nn.Tanh(), nn.Linear(hidden, 1))

    def forward(self, obs):
        return self.layers(obs).squeeze(-1)


class hidden_ignored(nn.Module):
    def __init__(self, obs_dim, hidden=64):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(obs_dim, 64), nn.Tanh(), nn.Linear(64, 1))

    def forward(self, obs):
        return self.layers(obs).squeeze(-1)
