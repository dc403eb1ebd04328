"""baselings.check(function), as in a notebook."""

import pytest
import torch
from support import CORE, RIGHT, wrong

import baselings


def defined(text):
    exec(text, namespace := {"baselings": baselings})
    return namespace


@pytest.mark.parametrize("variant", ["critic_not_detached", "mean_not_sum", "graph_cut__item"])
def test_the_twin_scores_as_the_worker_does(grade, variant):
    text = wrong("actor_loss", variant)
    report = baselings.check(defined(text)["actor_loss"])
    assert report.record.exercises == [grade(text, "actor_loss")["actor_loss"]]
    assert not report


def test_any_function_can_be_checked_against_a_contract():
    report = baselings.check(torch.nn.functional.l1_loss, "critic_loss")
    assert "another regression loss" in repr(report)
    assert "<strong>This is another regression loss" in report._repr_html_()
    assert baselings.check(torch.nn.MSELoss(), "critic_loss")


def test_cartpole_uses_what_the_caller_defines():
    assert defined("\n".join([*(RIGHT[name] for name in CORE), "report = baselings.check('cartpole')"]))["report"]


def test_a_stub_is_not_attempted():
    def critic_loss(values, returns):
        raise NotImplementedError

    assert baselings.check(critic_loss).record.exercises[0].status == "not_attempted"


def test_the_callers_torch_state_is_left_alone():
    state = torch.get_rng_state()
    with torch.no_grad():
        assert baselings.check(defined(RIGHT["ValueNet"])["ValueNet"])
        assert not torch.is_grad_enabled()
    assert torch.equal(state, torch.get_rng_state())


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(ValueError, match="Did you mean actor_loss"):
        baselings.check("actorloss")


def test_unset_memory_scores_as_in_the_worker(grade):
    text = "import torch\ndef critic_loss(v, r): return ((v - r) ** 2).mean() + 0 * torch.empty(1)[0]"
    report = baselings.check(defined(text)["critic_loss"])
    assert report.record.exercises == [grade(text, "critic_loss")["critic_loss"]]
    assert not report
    assert not torch.are_deterministic_algorithms_enabled()
