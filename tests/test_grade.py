"""`baselings grade`, through the command line."""

import json
import subprocess
import sys
import time

import psutil
import pytest
from support import COURSE, RIGHT, UNCONFINED, baselings, critic_loss_that, notebook, read_grades, write, wrong, zipped

from baselings.classroom import command
from baselings.errors import UserError

SHORT_COURSE = 'seed = 424242\nexercises = ["actor_loss", "critic_loss"]\n[limits]\ncall_seconds = 1\n'
BOTH = RIGHT["actor_loss"] + RIGHT["critic_loss"]
LEAKY = wrong("actor_loss", "critic_not_detached") + RIGHT["critic_loss"]
CLASS = {
    "right_1_101_hw.ipynb": notebook([BOTH]),
    "leaky_LATE_2_102_hw.py": LEAKY,
    "leaky_3_103_hw.zip": zipped({"x/hw.py": LEAKY}),
    "=1+1_4_104_hw.py": critic_loss_that("raise ValueError('<script>x</script> \\x1b[2J [bold]')"),
    "loop_5_105_hw.py": RIGHT["actor_loss"] + critic_loss_that("while True: pass"),
    "stubs_6_106_hw.py": COURSE.stub("actor_loss"),
    "pdf_7_107_hw.pdf": b"%PDF",
    "pdf_7_113_stub.py": COURSE.stub("actor_loss"),
    "torn_8_108_hw.ipynb": notebook([BOTH])[:200],
    "torn_8_109_part.py": RIGHT["actor_loss"],
    "twice_9_110_a.py": BOTH,
    "twice_9_111_b.py": LEAKY,
    "huge_10_112_hw.py": "#" * 3 * 2**20,
}


def grade(root, *options, out="out", **settings):
    return baselings(
        "grade", "class", "--out", out, "--course", "course.toml", *UNCONFINED, *options, cwd=root, **settings
    )


def lay_out(root, files):
    write(root / "class", files)
    return write(root, {"course.toml": SHORT_COURSE})


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = lay_out(tmp_path_factory.mktemp("a class é"), CLASS)
    write(root, {"sheet.csv": "Student,ID,Section,Baselines (1)\nA,1,x,\nB,7,x,\n"})
    return root, grade(root, "--gradebook", "sheet.csv").stdout


def test_scores_and_statuses(graded):
    rows = read_grades(graded[0] / "out")
    scores = {key: row["score"] for key, row in rows.items()}
    assert scores == {
        "1": "22",
        "2": "15",
        "3": "15",
        "4": "0",
        "5": "14",
        "6": "0",
        "7": "",
        "8": "",
        "9": "",
        "10": "",
    }
    assert all((row["status"] == "needs_attention") == (row["score"] == "") for row in rows.values())
    assert list(rows["1"]) == [
        "student",
        "name",
        "status",
        "score",
        "max_score",
        "actor_loss",
        "critic_loss",
        "late",
        "note",
    ]
    assert [key for key, row in rows.items() if row["late"]] == ["2"]
    reasons = {"5": "did not finish", "6": "untouched", "7": "hw.pdf", "8": "hw.ipynb", "9": "a.py, b.py", "10": "2 MB"}
    assert all(reason in rows[key]["note"] for key, reason in reasons.items())
    assert (graded[0] / "out" / "gradebook.csv").read_text().splitlines()[1:] == ["A,1,x,22", "B,7,x,"]


def test_the_stored_record_is_the_one_that_check_prints(graded):
    printed = baselings(
        "check", "class/leaky_3_103_hw.zip", "--json", "--course", "course.toml", cwd=graded[0], status=1
    )
    stored = json.loads((graded[0] / "out" / "results" / "3.json").read_text("utf-8"))
    assert all(stored[key] == json.loads(printed.stdout)[key] for key in ("format", "score", "max_score", "exercises"))


def test_the_report_ranks_mistakes_with_who_made_them(graded):
    report = (graded[0] / "out" / "report.html").read_text("utf-8")
    reteach = report[report.index("What to reteach") : report.index("Spread of scores")]
    assert "2 of 6 students, in actor_loss" in reteach
    assert ("leaky (2)" in reteach, "leaky (3)" in reteach, "right (1)" in reteach) == (True, True, False)


def test_students_text_stays_text(graded):
    page = (graded[0] / "out" / "feedback" / "4.html").read_text("utf-8")
    assert ("&lt;script&gt;" in page, "<script>" in page, "\x1b" in page) == (True, False, False)
    assert read_grades(graded[0] / "out")["4"]["name"] == "'=1+1"
    shown = baselings("check", "class/=1+1_4_104_hw.py", "--only", "critic_loss", cwd=graded[0], status=1).stdout
    assert ("[bold]" in shown, "\x1b" in shown) == (True, False)


def test_feedback_gives_nothing_away(graded):
    page = (graded[0] / "out" / "feedback" / "2.html").read_text("utf-8")
    assert "sends gradient into the critic" in page
    assert not any(secret in page for secret in ("values.detach", "def test_", "424242", "right (1)", "://"))


def test_a_rerun_regrades_only_what_changed(tmp_path):
    lay_out(tmp_path, {"a.py": BOTH, "b.py": LEAKY})
    assert "0 unchanged" in grade(tmp_path).stdout
    write(tmp_path / "class", {"b.py": BOTH})
    (tmp_path / "out" / "feedback" / "a.html").unlink()
    assert "1 unchanged" in grade(tmp_path).stdout
    assert (read_grades(tmp_path / "out")["b"]["score"], (tmp_path / "out" / "feedback" / "a.html").exists()) == (
        "22",
        True,
    )
    write(tmp_path, {"course.toml": SHORT_COURSE + "[exercise.actor_loss]\npoints = 1"})
    assert "0 unchanged" in grade(tmp_path).stdout


def start_grading(root):
    arguments = ["grade", "class", "--out", "out", "--course", "course.toml", "--jobs", "2", *UNCONFINED]
    process = subprocess.Popen([sys.executable, "-m", "baselings", *arguments], cwd=root, stdout=subprocess.DEVNULL)
    while len(list(root.glob("out/results/*.json"))) < 4 and process.poll() is None:
        time.sleep(0.01)
    return process


MIXED = {f"s{number:02}.py": f"{(BOTH, LEAKY)[number % 2]}\n# {number}" for number in range(40)}


def test_killed_and_resumed_is_the_same_as_one_clean_run(tmp_path):
    process = start_grading(lay_out(tmp_path, MIXED))
    children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    assert process.wait() != 0
    assert all(child.status() == "zombie" for child in psutil.wait_procs(children, timeout=5)[1])
    assert " 0 unchanged" not in grade(tmp_path).stdout
    grade(tmp_path, "--jobs", "1", out="clean")
    for name in ("grades.csv", "report.html", "results/s07.json"):
        assert (tmp_path / "out" / name).read_bytes() == (tmp_path / "clean" / name).read_bytes()


def test_the_death_of_a_grading_process_changes_no_grade(tmp_path):
    process = start_grading(lay_out(tmp_path, MIXED))
    next(child for child in psutil.Process(process.pid).children() if "spawn_main" in " ".join(child.cmdline())).kill()
    assert process.wait() == 0
    assert [row["score"] for row in read_grades(tmp_path / "out").values()] == ["22", "15"] * 20


def test_late_work_is_flagged_against_a_due_time(tmp_path):
    stamps = {"on-time": "2027-03-01 23:58:00.123 UTC", "late": "2027-03-02 00:30:00 +00:00"}
    stamps |= {"east": "2027-03-02 00:30:00 CET", "west": "2027-03-01 22:00:00 EST"}
    lay_out(tmp_path, {f"{name}/ps1/timestamp.txt": stamp for name, stamp in stamps.items()})
    grade(tmp_path, "--due", "2027-03-01")
    flags = {key: row["late"] for key, row in read_grades(tmp_path / "out").items()}
    assert flags == {"on-time": "", "late": "yes", "east": "", "west": "yes"}


@pytest.mark.parametrize("due", ["2027-03-01 11:59 PM", "2027-03-01 23:59 EST", "2027-03-01T23:59-05:00"])
def test_a_due_time_that_could_be_misread_is_refused(tmp_path, due):
    lay_out(tmp_path, {"HW_ab_attempt_2027-03-01-20-00-00_a.py": BOTH})
    assert "--due" in grade(tmp_path, "--due", due, status=2).stderr


def test_an_answer_that_reads_a_data_file_needs_attention(tmp_path):
    grade(lay_out(tmp_path, {"s/hw.py": "K = open('k.json').read()\n" + critic_loss_that("K"), "s/k.json": "2"}))
    row = read_grades(tmp_path / "out")["s"]
    assert (row["status"], "critic_loss reads k.json" in row["note"]) == ("needs_attention", True)


def test_without_guards_it_refuses_and_names_the_flag(tmp_path, monkeypatch):
    monkeypatch.setattr(command, "missing_guard", lambda: "the kernel has no Landlock")
    with pytest.raises(UserError, match=r"no Landlock.*--unconfined"):
        command.grade_class(command.Options(tmp_path, tmp_path / "out"))


def test_results_never_go_among_the_submissions(tmp_path):
    assert "inside the submissions" in grade(lay_out(tmp_path, {"a.py": BOTH}), out="class/out", status=2).stderr
