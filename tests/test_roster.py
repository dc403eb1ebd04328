"""Who handed in what, in each system's download."""

import pytest
from support import write, zipped

from baselings.classroom.results import file_names
from baselings.classroom.roster import open_roster
from baselings.errors import UserError

NAMES = ["actor_loss", "critic_loss"]
ANSWER = "def actor_loss(): return 1"


@pytest.fixture(params=["folder", "zip", "zipped folder"])
def students(request, tmp_path):
    """The layout, and each student's name, lateness and files."""

    def read(names, title="download", **options):
        files = names if isinstance(names, dict) else dict.fromkeys(names, ANSWER)
        path = tmp_path / title
        if request.param == "folder":
            write(path, files)
        else:
            prefix = f"{title}/" if request.param == "zipped folder" else ""
            (path := tmp_path / f"{title}.zip").write_bytes(zipped({prefix + name: x for name, x in files.items()}))
        with open_roster(path, NAMES, **options) as roster:
            found = {
                x.id: (x.name, x.late, [str(source.path) for source in x.read(NAMES).sources]) for x in roster.students
            }
        return roster.layout, found

    return read


def test_plain(students):
    assert students(["s1.py", "s.2/deep/a.py", "é 3.PY", "s4.pdf", "__MACOSX/._s1.py", ".DS_Store"]) == (
        "plain",
        {
            "s1": ("s1", False, ["s1.py"]),
            "s.2": ("s.2", False, ["deep/a.py"]),
            "é 3": ("é 3", False, ["é 3.PY"]),
            "s4": ("s4", False, []),
        },
    )


def test_one_student_with_several_files_is_not_a_class(students):
    assert list(students({"s1/a.py": ANSWER, "s1/b/helpers.py": "", "s1/c/test.py": ""})[1]) == ["s1"]


@pytest.mark.parametrize(
    "files",
    [
        {f"HW3/{name}": ANSWER for name in ("s1.py", "s2/a.py", "s3.py")} | {"README.txt": ""},
        {"submissions.zip": zipped({f"s{number}.py": ANSWER for number in (1, 2, 3)})},
        {f"course/submitted/s{n}/ps/a.py": ANSWER for n in (1, 2, 3)}
        | {"course/nbgrader_config.py": "", "course/source/a.py": ANSWER},
    ],
    ids=["folder", "zip", "nbgrader course"],
)
def test_a_class_inside_a_wrapper(students, files):
    assert list(students(files)[1]) == ["s1", "s2", "s3"]


def test_one_students_timestamp_does_not_make_an_nbgrader_tree(students):
    assert students(["s1/hw/timestamp.txt", "s1/hw/a.py", "s2.py"])[0] == "plain"


@pytest.mark.parametrize("names", [["hw_2027_1_a.py", "hw_2027_1_b.py"], ["a_3_1_final.py", "b_3_2_final.py"]])
def test_names_that_only_look_like_canvas(students, names):
    assert len(students(names)[1]) == 2


def test_a_later_canvas_upload_replaces_a_helper_or_a_whole_attempt(students):
    files = {"a_1_10_util.py": "P = 1", "a_1_11_util-1.py": "P = 2", "b_2_12_hw.py": ANSWER, "b_2_13_hw-1.py": "\0"}
    assert students(files)[1] == {"1": ("a", False, ["util-1.py"]), "2": ("b", False, [])}


def test_canvas(students):
    files = dict.fromkeys(["same_11_901_hw.py", "same_LATE_12_902_my_hw_2_3_x.py", "same_11_950_hw-1.py"], ANSWER)
    files |= {
        "ä_b_late_13_903_part-1.py": ANSWER,
        "ä_b_late_13_904_part-2.py": "def critic_loss(): 1",
        "c_14_text.html": "",
    }
    files |= {"LATE_anon_x7Kq_905_hw.py": ANSWER, "d_15_1_a.py": ANSWER, f"d_15_2_a-{'0123abcd-' * 4}.py": ANSWER}
    layout, found = students(files)
    assert layout == "Canvas"
    assert found == {
        "11": ("same", False, ["hw-1.py"]),
        "12": ("same", True, ["my_hw_2_3_x.py"]),
        "13": ("ä_b", True, ["part-1.py", "part-2.py"]),
        "14": ("c", False, []),
        "15": ("d", False, [f"a-{'0123abcd-' * 4}.py"]),
        "x7Kq": ("anon", True, ["hw.py"]),
    }


def test_moodle(students):
    names = ["Same Name_21_assignsubmission_file/a.py", "Same Name_22_assignsubmission_file_/b.py"]
    names += [". One_23_assignsubmission_file_c.py", "Same Name_21_assignsubmission_onlinetext/x.html"]
    assert students(names) == (
        "Moodle",
        {"21": ("Same Name", False, ["a.py"]), "22": ("Same Name", False, ["b.py"]), "23": (". One", False, ["c.py"])},
    )


def test_blackboard_takes_the_latest_attempt(students):
    files = {
        f"HW_3_{name}.py": ANSWER
        for name in ("ab_1_attempt_2027-01-01-10-00-00_first", "cd2_attempt_2027-01-01-09-00-00_x")
    }
    files["HW_3_ab_1_attempt_2027-01-02-08-00-00_second.py"] = ANSWER
    files["HW_3_ab_1_attempt_2027-01-02-08-00-00.txt"] = "Name: Student One (ab_1)\n"
    assert students(files) == (
        "Blackboard",
        {"ab_1": ("Student One", False, ["second.py"]), "cd2": ("cd2", False, ["x.py"])},
    )


def test_a_blackboard_attempt_that_drops_answers_is_not_guessed_at(students):
    files = {
        "HW_ab_attempt_2027-01-01-10-00-00_a.py": f"{ANSWER}\ndef critic_loss(): return 1",
        "HW_ab_attempt_2027-01-01-10-05-00_b.py": f"{ANSWER}\ndef critic_loss(): raise NotImplementedError",
    }
    with pytest.raises(UserError, match="lacks critic_loss, which an earlier one has"):
        students(files)


def test_nbgrader(students):
    names = ["s1/baselines/a.py", "s1/ps0/b.py", "s2/ps0/b.py"]
    assert students(names, "submitted") == ("nbgrader", {"s1": ("s1", False, ["a.py"]), "s2": ("s2", False, [])})
    with pytest.raises(UserError, match="baselines, ps0"):
        students(names, "submitted", assignment="ps1")


def test_file_names_are_safe_and_distinct():
    names = file_names(["s1", "é 2", "Ab", "aB", "../x", "a:b", "a?b", "CON", "x" * 300, "-rf"])
    assert (names["s1"], names["é 2"]) == ("s1", "é 2")
    assert len({name.casefold() for name in names.values()}) == len(names)
    assert not any(
        set(name) & set("/:?") or name[0] in ".-" or len(name) > 60 or name == "CON" for name in names.values()
    )


def test_an_nbgrader_tree_with_one_student(students):
    assert students(["s1/baselines/a.py", "s1/ps0/b.py"], "submitted") == ("nbgrader", {"s1": ("s1", False, ["a.py"])})
