"""Verdicts, diagnoses and partial credit on the labelled answers."""

from pathlib import Path

import msgspec
import pytest
from support import CORE, COURSE, KIT, RIGHT, critic_loss_that, wrong

from baselings.grading.grader import Grader

ANSWERS = Path(__file__).parent / "answers"
DIAGNOSES = dict(line.split() for line in (ANSWERS / "diagnoses.txt").read_text().splitlines() if line[0] != "#")


@pytest.mark.parametrize("path", sorted(ANSWERS.glob("*/*/*.py")), ids=lambda path: "/".join(path.parts[-3:]))
def test_labelled_answer(grade, path):
    result = grade(path.read_text("utf-8"), path.parent.name)[path.parent.name]
    if path.name.startswith("right"):
        assert (result.status, result.score) == ("passed", result.max_score), result.findings
    else:
        assert result.status == "failed"
        assert result.score < result.max_score
        assert (result.mistake or "-") == DIAGNOSES["/".join(path.parts[-3:])]
    assert sum(check.score for check in result.checks) == pytest.approx(result.score)
    assert sum(check.max_score for check in result.checks) == pytest.approx(result.max_score)


def test_solutions_get_full_marks_and_the_same_record_twice(grade):
    results = grade(KIT / "solutions")
    assert sum(result.score for result in results.values()) == 100
    assert grade(KIT / "solutions") == results


def test_stubs_are_not_attempted(grade):
    statuses = {name: (result.status, result.score) for name, result in grade(KIT / "exercises").items()}
    assert statuses == dict.fromkeys(COURSE.stubbed, ("not_attempted", 0)) | {"cartpole": ("blocked", 0)}


def core_with(exercise, text):
    return "\n".join(text if name == exercise else RIGHT[name] for name in CORE)


@pytest.mark.parametrize(
    ("exercise", "text"),
    [
        ("reinforce_with_baseline", wrong("reinforce_with_baseline", "input_edited")),
        ("reinforce_with_baseline", wrong("reinforce_with_baseline", "smallest_input")),
        ("critic_loss", wrong("critic_loss", "backward_inside")),
        (
            "critic_loss",
            critic_loss_that(
                "values = values.double() @ torch.eye(len(values)).double() if len(values) < 9 else values"
            ),
        ),
        ("critic_loss", critic_loss_that("values[:1] @ torch.ones(1, dtype=torch.float64)")),
        ("ValueNet", wrong("ValueNet", "single_observation")),
    ],
    ids=["in place", "N = 1", "backward", "returns float64", "only float64", "bare squeeze"],
)
def test_a_slip_at_an_edge_keeps_most_marks_and_blocks_nothing(grade, exercise, text):
    results = grade(core_with(exercise, text), exercise, "cartpole")
    assert 0.7 <= results[exercise].score / results[exercise].max_score < 1
    assert results["cartpole"].score == 10


@pytest.mark.parametrize("variant", ["sign_flipped", "no_baseline", "critic_not_detached"])
def test_a_wrong_estimator_keeps_at_most_half_and_blocks_its_half_of_cartpole(grade, variant):
    results = grade(core_with("actor_loss", wrong("actor_loss", variant)), "actor_loss", "cartpole")
    assert results["actor_loss"].score <= 7
    assert (results["cartpole"].status, results["cartpole"].score) == ("blocked", 5)
    assert "actor_loss" in results["cartpole"].message


@pytest.mark.parametrize("path", sorted(ANSWERS.glob("regressions/ValueNet/right_*.py")), ids=lambda path: path.stem)
def test_a_right_network_balances_the_pole_at_any_scale(grade, path):
    assert grade(core_with("ValueNet", path.read_text("utf-8")), "cartpole")["cartpole"].score == 10


def test_a_rescaled_estimator_still_gets_to_train(grade):
    assert grade(core_with("actor_loss", wrong("actor_loss", "mean_not_sum")), "cartpole")["cartpole"].score == 10


def test_ignoring_the_baseline_is_unbiased_and_fails_on_variance(grade):
    checks = grade(wrong("actor_loss", "no_baseline"), "actor_loss")["actor_loss"].checks
    statuses = {check.name: check.status for check in checks}
    assert statuses["The expected gradient is exactly the true one, with any V(s)"] == "passed"
    assert statuses["A good V(s) reduces the variance"] == "failed"


@pytest.mark.parametrize("name", COURSE.stubbed)
@pytest.mark.parametrize("constant", ["torch.tensor(1.0)", "None", "torch.zeros_like(args[-1]) + 3"])
def test_a_constant_earns_nothing(grade, name, constant):
    text = f"import torch\ndef {name}(*args):\n    return {constant}"
    assert grade(text, name)[name].score == 0


def test_knowing_only_the_public_cases_fails_the_hidden_checks(grade):
    known = "{70, 1, 2, 1.5, 0}"
    text = critic_loss_that(f"if values[0].item() not in {known} and len(values) < 100: values = 2 * values")
    assert grade(text, "critic_loss", grader=Grader(COURSE, public_only=True))["critic_loss"].status == "passed"
    assert grade(text, "critic_loss")["critic_loss"].score <= 4


def test_a_drawn_failure_is_shrunk_the_same_way_each_time(grade):
    text = critic_loss_that("if values[0] < 0: values = 2 * values")
    first, second = (grade(text, "critic_loss")["critic_loss"] for _ in range(2))
    assert first == second
    assert dict(first.findings[0].details)["input"].count(",") == 3  # two entries in each of two inputs


def test_the_course_seed_changes_the_hidden_inputs_and_not_the_verdict(grade):
    text = wrong("td_targets", "terminal_bootstrapped")
    other = Grader(msgspec.structs.replace(COURSE, seed=987654))
    first, second = (grade(text, "td_targets", **how)["td_targets"] for how in ({}, {"grader": other}))
    assert (first.score, first.mistake) == (second.score, second.mistake)


def test_two_mistakes_are_both_named(grade):
    text = "def actor_loss(log_probs, values, returns):\n    return (log_probs * (returns - values)).sum()"
    findings = grade(text, "actor_loss")["actor_loss"].findings
    assert {check.mistake for check in findings} == {"sign-flipped", "critic-not-detached"}


UPDATE = """
def update_step(policy, critic, actor_optimizer, critic_optimizer, obs, actions, returns):
    values, log_probs = critic(obs), torch.distributions.Categorical(policy(obs).softmax(-1)).log_prob(actions)
    losses = actor_loss(log_probs, values, returns), critic_loss(values, returns)
    sum(losses).backward()
    for optimizer in (actor_optimizer, critic_optimizer):
        optimizer.step()
        optimizer.zero_grad()
    return tuple(loss.item() for loss in losses)
"""


@pytest.mark.parametrize("actor_loss", [wrong("actor_loss", "sign_flipped"), COURSE.stub("actor_loss")])
def test_update_step_points_to_the_earlier_answer_at_fault(grade, actor_loss):
    result = grade(actor_loss + RIGHT["critic_loss"] + UPDATE, "update_step")["update_step"]
    assert (result.status, result.at_fault, result.mistake) == ("failed", "actor_loss", None)
    assert grade(RIGHT["actor_loss"] + RIGHT["critic_loss"] + UPDATE, "update_step")["update_step"].status == "passed"


def test_what_was_printed_is_shown_with_a_wrong_value(grade):
    result = grade(critic_loss_that("print('size', len(values))", "values = 2 * values"), "critic_loss")["critic_loss"]
    assert dict(result.findings[0].details)["you printed"] == "size 3"


def test_update_steps_own_mistake_is_named_past_a_slip_in_an_earlier_answer(grade):
    text = RIGHT["actor_loss"] + wrong("critic_loss", "nan_at_perfect_fit") + UPDATE.replace("zero_grad()", "state")
    result = grade(text, "update_step")["update_step"]
    assert (result.at_fault, result.mistake) == (None, "gradients-accumulate")
