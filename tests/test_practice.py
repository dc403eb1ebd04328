"""The learner's commands."""

import json
import os
import re
import select
import subprocess
import sys
import time
import zipfile

import pytest
from support import COURSE, ENVIRONMENT, RIGHT, baselings, critic_loss_that, needs_linux, run, write, wrong

from baselings.practice import hunt


@pytest.fixture
def folder(tmp_path):
    baselings("init", tmp_path / "my practice")
    return tmp_path / "my practice"


def save(folder, name, text):
    write(folder / "exercises", {COURSE.exercises[name].file: text})


def test_from_init_to_submit(folder):
    assert "Next: rewards_to_go" in baselings(cwd=folder / "exercises").stdout
    save(folder, "rewards_to_go", wrong("rewards_to_go", "order_reversed"))
    assert "not checked yet" in baselings("list", cwd=folder).stdout
    baselings("check", "--only", "rewards_to_go", cwd=folder, status=1)
    assert "order-reversed" in baselings("list", cwd=folder).stdout

    first, second = (baselings("hint", "rewards_to_go", cwd=folder).stdout for _ in range(2))
    assert first.index("reverse order") < first.index("Hint 1/3")
    assert ("Hint 2/3" in first, "Hint 2/3" in second) == (False, True)
    assert "--insist" in baselings("solution", "rewards_to_go", cwd=folder, status=2).stderr

    save(folder, "rewards_to_go", RIGHT["rewards_to_go"])
    write(folder, {"submission.zip": "an earlier one"})
    assert "Unfinished: baseline_term" in baselings("submit", cwd=folder).stdout
    assert "reversed(" in baselings("solution", "rewards_to_go", cwd=folder).stdout
    assert "1 of 12 done, 8/100" in baselings(cwd=folder).stdout
    assert len(zipfile.ZipFile(folder / "submission.zip").namelist()) == 11
    assert (folder / ".baselings" / "backups" / "submission.1.zip").read_text() == "an earlier one"


def test_no_command_overwrites_work(folder):
    path = folder / "exercises" / "e06_actor_loss.py"
    for text in ("# first", "# second"):
        path.write_text(text)
        baselings("init", folder)
        assert path.read_text() == text
        baselings("reset", "actor_loss", cwd=folder)
    assert path.read_text() == COURSE.stub("actor_loss")
    assert sorted(backup.read_text() for backup in folder.glob(".baselings/backups/*")) == ["# first", "# second"]


@pytest.mark.parametrize("command", [("hint",), ("reset",), ("check", "--only")])
def test_a_mistyped_name_gets_a_suggestion(folder, command):
    assert "Did you mean ValueNet?" in baselings(*command, "value_net", cwd=folder, status=2).stderr


@pytest.mark.parametrize("command", [(), ("--help",), ("list",), ("hint", "actor_loss")])
def test_quick_commands_import_nothing_heavy(folder, command):
    imports = run(sys.executable, "-X", "importtime", "-m", "baselings", *command, cwd=folder).stderr
    assert not re.search(r"\| +(torch|numpy|pytest)$", imports, re.MULTILINE)


def test_output_suits_a_narrow_pipe(folder):
    save(folder, "actor_loss", wrong("actor_loss", "sign_flipped"))
    shown = baselings("check", cwd=folder, status=1, COLUMNS="44", NO_COLOR="1", PYTHONIOENCODING="ascii").stdout
    assert max(map(len, shown.splitlines())) <= 44
    assert ("\x1b" in shown, "The sign is flipped" in shown) == (False, True)


def test_check_says_when_there_is_nothing_to_check(tmp_path):
    assert "no file or folder" in baselings("check", tmp_path / "missing.py", status=2).stderr
    assert "no .py file or notebook" in baselings("check", tmp_path, status=2).stderr


@needs_linux
def test_watch_in_a_terminal(folder):
    import termios

    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "baselings", "watch"]
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    process = subprocess.Popen(command, cwd=folder, env=ENVIRONMENT | {"TERM": "xterm"}, **streams)

    def wait_for(*texts):
        shown, deadline = b"", time.monotonic() + 60
        while not all(text.encode() in shown.rpartition(b"\x1b[2J")[2] for text in texts):
            assert time.monotonic() < deadline, shown.decode()
            shown += os.read(screen, 2**16) if select.select([screen], [], [], 0.1)[0] else b""

    try:
        wait_for("e01_rewards_to_go.py", "q quit")
        write(folder, {"new.tmp": RIGHT["rewards_to_go"]})
        (folder / "new.tmp").replace(folder / "exercises" / "e01_rewards_to_go.py")
        wait_for("It passes", "e02_baseline_term.py", "1 of 12", "q quit")
        save(folder, "critic_loss", "def critic_loss(values, returns)\n    return 1")
        wait_for("SyntaxError", "line 1", "q quit")
        save(folder, "critic_loss", critic_loss_that("while True: pass"))
        wait_for("Checking critic_loss")
        save(folder, "critic_loss", wrong("critic_loss", "factor_of_a_half"))
        wait_for("factor of a half", "q quit")
        for key, text in (("h", "Hint 1/3"), ("l", "factor-of-a-half"), ("c", "gae_advantages")):
            os.write(screen, key.encode())
            wait_for(text, "q quit")
        os.write(screen, b"q")
        assert process.wait(30) == 0
        assert termios.tcgetattr(terminal)[3] & termios.ECHO
    finally:
        process.kill()


def test_a_hunt_shows_symptoms_then_checks_the_repair(folder):
    shown = baselings("hunt", "--seed", "1", cwd=folder).stdout
    mistake = COURSE.mistakes[json.loads((folder / "hunt" / ".hunt.json").read_text())["mistake"]]
    assert ("Gradient's noise" in shown, mistake.title in shown) == (True, False)
    assert "not checked yet" not in baselings("list", cwd=folder).stdout  # the agent is not the learner's answer
    assert "Not repaired" in baselings("hunt", cwd=folder, status=1).stdout
    write(folder, {"hunt/agent.py": hunt.agent_source(COURSE, None)})
    assert "Repaired" in baselings("hunt", cwd=folder).stdout
    assert "empty folder" in baselings("hunt", "exercises", cwd=folder, status=2).stderr


@pytest.mark.parametrize("bug", hunt.plantable(COURSE), ids=lambda bug: f"{bug.exercise} {bug.id}")
def test_each_plantable_bug_is_silent_and_caught(grade, bug):
    result = grade(hunt.agent_source(COURSE, bug), bug.exercise)[bug.exercise]
    assert result.mistake == bug.id
    assert not any("Error" in check.headline for check in result.checks)
