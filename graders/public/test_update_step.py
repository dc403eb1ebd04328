import numpy as np

from baselings.grading.case import Case
from baselings.grading.failure import Failure
from baselings.grading.marks import core, edge, gate

from .contract import in_a_dtype_that_works, wave


def training(calls, size, optimizer="SGD", obs_dim=2, choices=3, numbers=wave, dtype=None):
    """`calls` batches of `size` steps, for an affine policy and an affine critic."""
    return Case(
        policy=numbers((obs_dim + 1) * choices, 0.6, 1).reshape(-1, choices),
        critic=numbers(obs_dim + 1, 1, 2),
        optimizer=optimizer,
        obs=numbers(calls * size * obs_dim, 1.5, 3).reshape(calls, size, obs_dim),
        actions=np.abs(numbers(calls * size, 50, 4)).astype(np.int64).reshape(calls, size) % choices,
        returns=numbers(calls * size, 9, 5).reshape(calls, size) + 2,
        about=f"{calls} call(s) with N={size}, obs_dim={obs_dim}, A={choices}, linear networks and {optimizer}",
        dtype=dtype,
    )


def changes_in(calls):
    seen = {}
    for number, call in enumerate(calls, 1):
        for network, change in zip(("policy", "critic"), call["changes"], strict=True):
            seen[f"change to the {network} in call {number}"] = change
    return seen


def losses_in(calls):
    if any(call["losses"] is None for call in calls):
        raise Failure("It does not return two losses.", "losses-not-returned", got=calls[0]["kinds"][0])
    return {f"pair of losses from call {number}": np.array(call["losses"]) for number, call in enumerate(calls, 1)}


def changes(answer, case):
    return changes_in(answer.probe("calls", case))


def losses(answer, case):
    return losses_in(answer.probe("calls", case))


def expect_manners(call):
    if call["kinds"] != ["float", "float"]:
        raise Failure("The losses are not floats.", "losses-not-floats", got=" and ".join(call["kinds"]))
    if call["edited"]:
        raise Failure(f"The call changed the caller's {' and '.join(call['edited'])}.", "input-edited")


@gate()
def test_responds(answer):
    """Runs, and changes a network"""
    seen = in_a_dtype_that_works(answer, lambda: changes(answer, training(1, 5)))
    if not any(change.any() for change in seen.values()):
        raise Failure("Neither network changed.", "no-step", input=repr(training(1, 5)))


@core(2)
def test_one_call(answer, recorded):
    """One call moves both networks as it should"""
    recorded.check(answer, [training(1, 5), training(1, 3)], changes)


@core()
def test_repeated_calls(answer, recorded):
    """Repeated calls accumulate no gradient"""
    recorded.check(answer, [training(3, 5)], changes)


@core()
def test_optimizers(answer, recorded):
    """The steps are the optimizers' own"""
    recorded.check(answer, [training(2, 4, "SGD with momentum"), training(2, 5, "Adam")], changes)


@core()
def test_losses(answer, recorded):
    """Returns the two losses from before the step"""
    recorded.check(answer, [training(1, 5), training(1, 4)], losses)


@edge()
def test_floats_and_inputs(answer):
    """Returns floats, and leaves the tensors as they were"""
    expect_manners(*answer.probe("calls", training(1, 5)))


@edge(mistake="smallest-input")
def test_single_step(answer, recorded):
    """Handles a batch of one"""
    recorded.check(answer, [training(2, 1)], changes)


@edge()
def test_large_returns(answer, recorded):
    """Handles large returns, and an action that nobody took"""
    case = training(1, 4)
    recorded.check(answer, [case.but(returns=80 * case.returns, actions=case.actions % 2)], changes)


@edge(mistake="dtype-not-kept")
def test_dtypes(answer, recorded):
    """Works in float32 and in float64"""
    recorded.check(answer, [training(1, 5, dtype=dtype) for dtype in ("float32", "float64")], changes)
