"""CartPole with no baseline, the constant one and the learned one."""

from functools import partial

import numpy as np

from baselings.lab.panel import Answers, Finding, lines, new_figure
from baselings.lab.training import BATCH, Parts, in_batches, race, ratio_of_means
from baselings.rl import cartpole
from baselings.rl.cartpole import Adam, Agent, Rollout

_GOAL = 400  # the mean return of BATCH episodes in a row


def speed(answers: Answers, episodes: int, updates: int, rate: float, seeds: int) -> Finding:
    parts = Parts(answers)
    makers = {
        "no baseline": lambda _: Agent(parts.returns, Adam(rate)),
        "constant baseline": lambda _: Agent(parts.centred, Adam(rate)),
        "learned baseline": lambda seed: Agent(parts.learned(parts.critic(seed)), Adam(rate)),
    }
    counts, curves = in_batches(race(makers, seeds, updates, episodes))
    reached = {label: (curve >= _GOAL).any(axis=1) for label, curve in curves.items()}
    needed = {
        label: np.where(reached[label], counts[(curve >= _GOAL).argmax(axis=1)], counts[-1])
        for label, curve in curves.items()
    }
    ratios = {label: ratio_of_means(needed["no baseline"], needed[label]) for label in list(makers)[1:]}

    figure, (ax,) = new_figure()
    lines(ax, counts, curves, xlabel="training episodes", ylabel="return (median and quartiles)", ylim=(0, 510))
    ax.axhline(_GOAL, color="grey", linewidth=0.7)
    _, low, high = ratios["constant baseline"]
    verdict = "falls short of" if high < 2 else "exceeds" if low > 3 else "is consistent with"
    reading = f"Over {seeds} seeds, with a four-parameter logistic policy and Adam at {rate} for all three, "
    reading += f"the mean number of episodes to a return of {_GOAL} was "
    reading += ", ".join(
        f"{needed[x].mean():.0f} with {'' if x == 'no baseline' else 'the '}{x} ({reached[x].sum()} got there)"
        for x in makers
    )
    reading += f". A run that did not get there counts as {counts[-1]}. "
    reading += " ".join(
        f"The {x} is {r:.2f} times as fast as none (95% interval {a:.2f} to {b:.2f})."
        for x, (r, a, b) in ratios.items()
    )
    reading += f' The constant baseline\'s figure {verdict} the claim of "2 to 3 times faster".'
    return Finding(
        figure, reading, {"episodes": counts, "returns": curves, "episodes_needed": needed, "speed_up": ratios}
    )


speed_in_batches = partial(speed, episodes=BATCH, updates=10, rate=0.6, seeds=24)
speed_one_by_one = partial(speed, episodes=1, updates=128, rate=0.25, seeds=24)


def noise(answers: Answers) -> Finding:
    parts, seeds, updates = Parts(answers), 8, 16
    variances: dict[str, list[list[float]]] = {
        x: [[] for _ in range(seeds)] for x in ("no baseline", "constant baseline", "learned baseline")
    }

    def agent(seed: int) -> Agent:
        learned = parts.learned(parts.critic(seed))

        def weigh(rollout: Rollout) -> np.ndarray:
            weights = parts.returns(rollout), parts.centred(rollout), learned(rollout)
            for rows, each in zip(variances.values(), weights, strict=True):
                rows[seed].append(rollout.variance(each))
            return weights[-1]

        return Agent(weigh)

    race({"learned": agent}, seeds, updates)
    figure, (ax,) = new_figure()
    lines(
        ax,
        range(1, updates + 1),
        variances,
        xlabel="update",
        xticks=range(2, updates + 1, 2),
        ylabel="variance of one episode's estimate",
        yscale="log",
    )
    plain, *others = map(np.array, variances.values())
    constant, learned = (float(np.median(plain / other)) for other in others)
    reading = (
        f"The same episodes are weighted in all three ways, along {seeds} runs. In the median batch, the "
        "constant baseline "
        f"divides the variance by {constant:.1f} and the learned one by {learned:.1f}. With no baseline the "
        "variance grows "
        f"{np.median(plain[:, -1] / plain[:, 0]):.0f}-fold as the episodes get longer."
    )
    return Finding(figure, reading, {"variances": variances})


def one_episode(answers: Answers) -> Finding:
    parts = Parts(answers)
    agent, critic = parts.half_trained()
    rollouts = cartpole.roll_out([agent] * 15, 1, np.random.default_rng(1))
    rollout = sorted(rollouts, key=lambda rollout: rollout.lengths[0])[len(rollouts) // 2]
    advantages = parts.against(rollout, critic.predict(rollout.obs))
    angles, most = np.degrees(rollout.obs[:, 2]), np.abs(advantages).max()

    figure, (ax,) = new_figure()
    ax.plot(angles, color="lightgrey", zorder=0)
    dots = ax.scatter(
        range(len(angles)), angles, c=advantages, cmap="PuOr", vmin=-most, vmax=most, edgecolors="grey", lw=0.4
    )
    ax.set(xlabel="step", ylabel="the pole's angle (degrees)")
    figure.colorbar(dots, label="advantage")
    reading = (
        f"This half-trained policy lasted {len(angles)} steps. {np.mean(advantages > 0):.0%} of them have a positive "
        f"advantage, and their actions become more likely. The highest is {advantages.max():+.0f} at step "
        f"{advantages.argmax()}, and the lowest {advantages.min():+.0f} at step {advantages.argmin()}. An advantage "
        "compares what followed with what the critic expected of that state, so a bad state can have a good one."
    )
    return Finding(figure, reading, {"angles": angles, "advantages": advantages})
