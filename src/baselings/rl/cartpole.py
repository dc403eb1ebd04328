"""Policy-gradient training on gymnasium's CartPole-v1. The caller supplies each step's weight.

The policy is logistic in the four observations, which is enough to balance the pole. It lives in
NumPy, so a rollout costs little more than the environment does.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache

import gymnasium
import numpy as np

THRESHOLD = 475
EVALUATION_EPISODES = 100
MAX_STEPS = 500
GAMMA = 0.99
_WORTH_EVALUATING = 280  # a batch's mean return; the update after it often reaches the threshold
# Gives each observation about the weight that balancing needs: position, velocity, angle, angular velocity.
_FEATURE_SCALE = np.array([0.25, 0.7, 8.0, 1.5], dtype=np.float32)


@dataclass(frozen=True)
class Rollout:
    """Whole episodes end to end. Every array but `lengths` has one entry a step, and each reward is 1."""

    lengths: np.ndarray
    obs: np.ndarray
    next_obs: np.ndarray
    actions: np.ndarray
    log_probs: np.ndarray
    scores: np.ndarray  # grad log pi(action | obs), shape (steps, 4)
    terminated: np.ndarray
    truncated: np.ndarray

    @cached_property
    def returns(self) -> np.ndarray:
        """The discounted reward-to-go, which for rewards of 1 is a geometric series."""
        steps_left = np.concatenate([np.arange(length, 0, -1) for length in self.lengths])
        return (1 - GAMMA**steps_left) / (1 - GAMMA)

    def by_episode(self, weights: np.ndarray) -> np.ndarray:
        """Each episode's own estimate of the gradient, shape (episodes, 4)."""
        return np.add.reduceat(weights[:, None] * self.scores, np.cumsum(self.lengths) - self.lengths)

    def variance(self, weights: np.ndarray) -> float:
        """The sample variance of those estimates, summed over the parameters."""
        return float(self.by_episode(weights).var(axis=0, ddof=1).sum())


@dataclass
class Adam:
    rate: float = 0.6
    _steps: int = 0
    _mean: np.ndarray | float = 0.0
    _square: np.ndarray | float = 0.0

    def __call__(self, gradient: np.ndarray) -> np.ndarray:
        """The change of parameters that climbs `gradient`."""
        self._steps += 1
        self._mean = 0.9 * self._mean + 0.1 * gradient
        self._square = 0.999 * self._square + 0.001 * gradient**2
        spread = np.sqrt(self._square / (1 - 0.999**self._steps))
        return self.rate * self._mean / (1 - 0.9**self._steps) / (spread + 1e-8)


@dataclass(eq=False)
class Agent:
    weigh: Callable[[Rollout], np.ndarray]  # each step's advantage: minus the loss's gradient by log_probs
    optimizer: Callable[[np.ndarray], np.ndarray] = field(default_factory=Adam)
    parameters: np.ndarray = field(default_factory=lambda: np.zeros(4))
    history: list[int] = field(default_factory=list)  # the return of every training episode

    def learn(self, rollout: Rollout) -> None:
        self.history += rollout.lengths.tolist()
        gradient = self.weigh(rollout) @ rollout.scores / len(rollout.lengths)
        # Rounded, so that answers which differ only by float32 rounding train the very same policy.
        self.parameters = np.round(self.parameters + self.optimizer(gradient), 4)


def roll_out(agents: Sequence[Agent], episodes: int, rng: np.random.Generator) -> list[Rollout]:
    """`episodes` fresh episodes for each agent, with sampled actions, all in one vector environment."""
    lengths, obs, actions, fell = _play(agents, episodes, rng)
    groups = (slice(start, start + episodes) for start in range(0, len(lengths), episodes))
    return [
        _rollout(agent, lengths[own], obs[:, own], actions[:, own], fell[:, own])
        for agent, own in zip(agents, groups, strict=True)
    ]


def update(agents: Sequence[Agent], episodes: int, rng: np.random.Generator) -> None:
    """One batch and one step for each agent."""
    for agent, rollout in zip(agents, roll_out(agents, episodes, rng), strict=True):
        agent.learn(rollout)


def train_to_threshold(agent: Agent, episodes: int, budget: int, rng: np.random.Generator) -> float:
    """Train in batches of `episodes` until an evaluation meets the threshold or `budget` episodes are used.

    Returns the last evaluation: the mean return of fresh episodes that are never trained on.
    """
    while len(agent.history) < budget:
        update([agent], episodes, rng)
        if np.mean(agent.history[-episodes:]) >= _WORTH_EVALUATING and (score := _evaluate(agent, rng)) >= THRESHOLD:
            return score
    return _evaluate(agent, rng)


def _evaluate(agent: Agent, rng: np.random.Generator) -> float:
    return float(_play([agent], EVALUATION_EPISODES, rng)[0].mean())


def _play(agents: Sequence[Agent], episodes: int, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Each episode's length, then the observations, actions and falls, indexed [time, episode]."""
    play = _simulate if len(agents) > 1 else _simulate_remembered
    return play(tuple(tuple(agent.parameters) for agent in agents), episodes, int(rng.integers(2**31)))


def _simulate(policies: tuple[tuple[float, ...], ...], episodes: int, seed: int) -> tuple[np.ndarray, ...]:
    rng = np.random.default_rng(seed)
    weights = np.repeat(np.array(policies) * _FEATURE_SCALE, episodes, axis=0)
    env = _environment(len(weights))
    obs = np.empty((MAX_STEPS + 1, len(weights), 4), dtype=np.float32)
    obs[0] = env.reset(seed=int(rng.integers(2**31)))[0]
    noise = rng.logistic(size=(MAX_STEPS, len(weights)))
    actions, fell = np.zeros(noise.shape, dtype=np.int64), np.zeros(noise.shape, dtype=bool)
    for t in range(MAX_STEPS):
        actions[t] = np.einsum("ij,ij->i", obs[t], weights) > noise[t]
        obs[t + 1], _, fell[t], _, _ = env.step(actions[t])
        if t % 16 == 15 and fell.any(axis=0).all():
            break
    # The environment restarts a finished episode by itself. Only each column's first episode counts.
    return np.where(fell.any(axis=0), fell.argmax(axis=0) + 1, MAX_STEPS), obs, actions, fell


# Across a class, every right loss with the constant baseline leads through the same policies.
_simulate_remembered = lru_cache(maxsize=32)(_simulate)


@cache
def _environment(copies: int) -> gymnasium.vector.VectorEnv:
    return gymnasium.make_vec("CartPole-v1", copies, vectorization_mode="vector_entry_point")


def _rollout(agent: Agent, lengths: np.ndarray, obs: np.ndarray, actions: np.ndarray, fell: np.ndarray) -> Rollout:
    episode, t = np.nonzero(np.arange(lengths.max()) < lengths[:, None])
    seen, taken, terminated = obs[t, episode], actions[t, episode], fell[t, episode]
    features, signs = seen * _FEATURE_SCALE, 2 * taken - 1
    log_probs = -np.logaddexp(0, -signs * (features @ agent.parameters))
    scores = (signs * -np.expm1(log_probs))[:, None] * features
    return Rollout(lengths, seen, obs[t + 1, episode], taken, log_probs, scores, terminated, t == MAX_STEPS - 1)
