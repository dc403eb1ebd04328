"""The small tasks that are enumerated."""

from dataclasses import replace

from baselings.rl.exact import bandit, mdp

LESSON_BANDIT = bandit(rewards=[80, 100, 60], logits=[0.3, -0.2, 0.5])

# Three steps between a poor state and a rich one. Reaching the rich one costs reward now, and may fail.
TWO_ROOMS = mdp(
    rewards=[[12, 9], [25, 18]],
    transitions=[[[1.0, 0.0], [0.3, 0.7]], [[1.0, 0.0], [0.0, 1.0]]],
    logits=[[0.4, -0.1], [-0.3, 0.2]],
    horizon=3,
)
SHORT_TWO_ROOMS = replace(TWO_ROOMS, horizon=2)
