import gymnasium
import numpy as np
import pytest

from baselings.rl import cartpole


def test_a_rollout_holds_only_real_transitions():
    (rollout,) = cartpole.roll_out([cartpole.Agent(None)], 5, np.random.default_rng(0))
    env = gymnasium.make("CartPole-v1").unwrapped
    for obs, action, after, terminated in zip(
        rollout.obs, rollout.actions, rollout.next_obs, rollout.terminated, strict=True
    ):
        env.reset()
        env.state = obs.astype(float)
        seen, _, fell, _, _ = env.step(int(action))
        assert (seen, fell) == (pytest.approx(after, abs=1e-5), terminated)
    assert np.flatnonzero(rollout.terminated).tolist() == (np.cumsum(rollout.lengths) - 1).tolist()
    assert rollout.returns[rollout.lengths[0] - 2 : rollout.lengths[0]] == pytest.approx([1.99, 1])


def test_scores_are_the_gradients_of_the_log_probabilities():
    def roll(parameters):
        return cartpole.roll_out([cartpole.Agent(None, parameters=parameters)], 1, np.random.default_rng(0))[0]

    start = np.array([0.1, -0.2, 0.3, 0.4])
    slopes = [(roll(start + step).log_probs - roll(start).log_probs) / 1e-6 for step in 1e-6 * np.eye(4)]
    assert np.transpose(slopes) == pytest.approx(roll(start).scores, abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("sign", "balances"), [(1, True), (-1, False)])
def test_only_the_right_sign_balances_the_pole(seed, sign, balances):
    agent = cartpole.Agent(lambda rollout: sign * (rollout.returns - rollout.returns.mean()))
    assert (cartpole.train_to_threshold(agent, 16, 1008, np.random.default_rng(seed)) >= 475) == balances
