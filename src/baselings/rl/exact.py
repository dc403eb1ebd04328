"""The exact bias and variance of a policy-gradient estimator, by enumerating every batch.

An estimator is a function from a batch to one weight for each of its steps. Its estimate is the
sum of weight times grad log pi(action | state) over the steps, divided by the number of episodes.

>>> task = bandit(rewards=[80, 100, 60], logits=[0.3, -0.2, 0.5])
>>> plain = analyse(task, lambda batch: batch.returns, episodes=2)
>>> round(plain.share, 6), round(plain.variance)
(1.0, 2078)
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

MAX_BATCHES = 100_000


@dataclass(frozen=True, eq=False)
class Task:
    """A finite MDP with a softmax policy. Episodes start in state 0 and last `horizon` steps, undiscounted."""

    rewards: np.ndarray  # (states, actions)
    transitions: np.ndarray  # (states, actions, states)
    logits: np.ndarray  # (states, actions)
    horizon: int

    @cached_property
    def policy(self) -> np.ndarray:
        return _softmax(self.logits)

    @cached_property
    def values(self) -> np.ndarray:
        """The true V, indexed [time, state]. Its last row, after the episode, is zero."""
        return self._values(self.logits)

    @cached_property
    def gradient(self) -> np.ndarray:
        """The gradient of the expected return by the flattened logits.

        A complex step differentiates it to machine precision without the policy-gradient theorem,
        so it is an independent yardstick for estimators that rest on that theorem.
        """
        nudges = 1e-30j * np.eye(self.logits.size).reshape(-1, *self.logits.shape)
        return np.array([self._values(self.logits + nudge)[0, 0].imag / 1e-30 for nudge in nudges])

    def describe(self) -> str:
        if self.horizon == 1:
            return f"a bandit with rewards {', '.join(f'{reward:g}' for reward in self.rewards[0])}"
        return f"an MDP with {len(self.rewards)} states and {self.horizon} steps"

    def _values(self, logits: np.ndarray) -> np.ndarray:
        values = [np.zeros(len(logits))]
        for _ in range(self.horizon):
            values.append((_softmax(logits) * (self.rewards + self.transitions @ values[-1])).sum(axis=1))
        return np.array(values[::-1])


@dataclass(frozen=True)
class Batch:
    """Several episodes end to end. Every array has one entry a step."""

    probability: float
    episodes: int
    times: np.ndarray
    states: np.ndarray
    actions: np.ndarray
    next_states: np.ndarray
    rewards: np.ndarray
    returns: np.ndarray  # the undiscounted reward-to-go
    log_probs: np.ndarray
    scores: np.ndarray  # grad log pi(action | state), shape (steps, parameters)


@dataclass(frozen=True)
class Analysis:
    estimates: np.ndarray  # one row for each possible batch
    probabilities: np.ndarray
    true_gradient: np.ndarray

    @property
    def mean(self) -> np.ndarray:
        return self.probabilities @ self.estimates

    @property
    def bias(self) -> float:
        """The distance from the mean estimate to the true gradient."""
        return float(np.linalg.norm(self.mean - self.true_gradient))

    @property
    def variance(self) -> float:
        """Summed over the parameters."""
        return float(self.probabilities @ np.square(self.estimates - self.mean).sum(axis=1))

    @property
    def share(self) -> float:
        """The mean estimate's length along the true gradient, where 1 is the true gradient's own."""
        return float(self.mean @ self.true_gradient / (self.true_gradient @ self.true_gradient))


def bandit(rewards: ArrayLike, logits: ArrayLike) -> Task:
    """One state and one step."""
    row = np.array([rewards], dtype=float)
    return Task(row, np.ones((*row.shape, 1)), np.array([logits], dtype=float), horizon=1)


def mdp(rewards: ArrayLike, transitions: ArrayLike, logits: ArrayLike, horizon: int) -> Task:
    """`transitions[s][a]` is the next state's distribution."""
    task = Task(np.array(rewards, float), np.array(transitions, float), np.array(logits, float), horizon)
    states, actions = task.rewards.shape
    if task.logits.shape != (states, actions) or task.transitions.shape != (states, actions, states):
        raise ValueError("rewards and logits must be (states, actions), and transitions (states, actions, states)")
    if not np.allclose(task.transitions.sum(axis=2), 1):
        raise ValueError("each transitions[s][a] must sum to 1")
    return task


def analyse(task: Task, estimator: Callable[[Batch], ArrayLike], episodes: int = 1) -> Analysis:
    """Run `estimator` on every possible batch of `episodes` episodes."""
    every = batches(task, episodes)
    return summarise(task, every, [estimator(batch) for batch in every])


def summarise(task: Task, every: Sequence[Batch], weights: Sequence[ArrayLike]) -> Analysis:
    """The second half of `analyse`, for weights that were computed in one go."""
    estimates = [np.asarray(w, float) @ batch.scores / batch.episodes for batch, w in zip(every, weights, strict=True)]
    return Analysis(np.array(estimates), np.array([batch.probability for batch in every]), task.gradient)


def batches(task: Task, episodes: int) -> list[Batch]:
    """Every ordered batch that has a chance of occurring."""
    paths = list(itertools.islice(_paths(task, 0, task.horizon), MAX_BATCHES + 1))
    if episodes < 1 or episodes * math.log(len(paths)) > math.log(MAX_BATCHES):
        raise ValueError(f"a batch needs at least one episode, and at most {MAX_BATCHES:,} batches are enumerated")
    return [_batch(task, chosen) for chosen in itertools.product(paths, repeat=episodes)]


_Path = tuple[float, tuple[tuple[int, int, int], ...]]  # its probability, and (state, action, next state)s


def _paths(task: Task, state: int, steps: int) -> Iterator[_Path]:
    if steps == 0:
        yield 1.0, ()
        return
    for action, following in np.argwhere(task.transitions[state]):
        chance = task.policy[state, action] * task.transitions[state, action, following]
        for rest_chance, rest in _paths(task, following, steps - 1):
            yield chance * rest_chance, ((state, action, following), *rest)


def _batch(task: Task, paths: Sequence[_Path]) -> Batch:
    states, actions, next_states = np.array([step for _, steps in paths for step in steps]).T
    rewards = task.rewards[states, actions]
    scores = np.zeros((len(states), *task.logits.shape))
    scores[np.arange(len(states)), states] = np.eye(task.logits.shape[1])[actions] - task.policy[states]
    return Batch(
        probability=math.prod(chance for chance, _ in paths),
        episodes=len(paths),
        times=np.tile(np.arange(task.horizon), len(paths)),
        states=states,
        actions=actions,
        next_states=next_states,
        rewards=rewards,
        returns=(rewards.reshape(len(paths), -1) @ np.tri(task.horizon)).ravel(),
        log_probs=np.log(task.policy[states, actions]),
        scores=scores.reshape(len(states), -1),
    )


def _softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.real.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)
