"""Filling in a downloaded gradebook."""

import pytest
from support import COURSE

from baselings.classroom.results import StudentResult
from baselings.classroom.sheet import Sheet
from baselings.errors import UserError

RESULTS = [
    StudentResult(student=key, name=key, score=score, max_score=100)
    for key, score in (("11", 87.5), ("12", None), ("13", 50), ("99", 100))
]
CANVAS = """Student,ID,SIS Login ID,Section,Quiz (7),Baselines (5521)
    Points Possible,,,,5,10
"Öne, A",11,s1,A,=1+1,{}
"Two, B",12,s2,A,4,
"Three, C",13,s3,A,,EX
"Four, D",14,s4,A,007,
"""
MOODLE = """Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 11,A Öne,{},20.00,-,"two
lines"
"""


@pytest.fixture
def fill(tmp_path):
    def fill(data, layout="Canvas", column=None, results=RESULTS):
        (tmp_path / "in.csv").write_bytes(data.encode() if isinstance(data, str) else data)
        lines = Sheet(tmp_path / "in.csv", column, COURSE, layout).fill(results, tmp_path)
        return (tmp_path / "gradebook.csv").read_bytes(), lines

    return fill


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("cp1252"),
        lambda text: f"Grades for spring\n\n{text}\n".encode(),
        lambda text: text.replace("Student,ID", "STUDENT,id").replace("Identifier", "identifier").encode(),
        lambda text: text.replace(", ", "; ").replace(",", ";").encode(),
    ],
    ids=["clean", "BOM and CRLF", "cp1252", "title and empty rows", "letter case", "semicolons"],
)
@pytest.mark.parametrize(("layout", "sheet", "score"), [("Canvas", CANVAS, "8.75"), ("Moodle", MOODLE, "17.5")])
def test_only_the_scores_change(fill, save, layout, sheet, score):
    assert fill(save(sheet.format("")), layout)[0] == save(sheet.format(score))


def test_those_who_did_not_match_are_listed(fill):
    assert fill(CANVAS.format(""))[1][1:] == ["Not in the sheet: 99", "In the sheet, with no submission: Four, D (14)"]


@pytest.mark.parametrize(("old", "listed"), [("9.5", True), ("8.750", False), ("", False), ("875", True)])
def test_a_score_that_changes_is_listed(fill, old, listed):
    assert (f"Changed: Öne, A (11), from {old} to 8.75" in fill(CANVAS.format(old))[1]) == listed


def test_locked_grades_are_listed(fill):
    sheet = "Identifier,Full name,Grade,Maximum Grade,Grade can be changed\n"
    sheet += "Participant 11,A,,20,No\nParticipant 13,C,,20,Yes\n"
    assert fill(sheet, "Moodle")[1][-1] == "Locked, so Moodle will skip the score: A (11)"


def test_a_plain_folders_ids_match_logins(fill):
    results = [StudentResult(student="S1", score=100, max_score=100)]
    assert fill(CANVAS.format(""), "plain", results=results)[0] == CANVAS.format(10).encode()


def test_another_language_and_a_decimal_comma(fill):
    sheet = "ID;Name;Bewertung;Bestwertung\nTeilnehmer/in11;A;{};20,00\n"
    assert fill(sheet.format(""), "Moodle", "Bewertung")[0] == sheet.format("17,5").encode()


def test_a_sheet_with_no_assignment_gains_one(fill):
    assert fill("Student,ID,Section\nA,11,x\n")[0].decode() == f"Student,ID,Section,{COURSE.title}\nA,11,x,87.5\n"


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (CANVAS.replace("Baselines", "Baseline survey"), r"--column.*Quiz \(7\); Baseline survey \(5521\)"),
        (CANVAS.replace("5,10", "5,0.00"), "above 0"),
        (MOODLE, "not a Canvas sheet"),
        (CANVAS.replace(",14,", ",11,"), "more than one row for the id 11"),
        (CANVAS.replace("5,10", "5,Pass/Fail"), "Pass/Fail"),
        ("name,mark\n", "neither Canvas's"),
        (CANVAS.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_doubtful_sheet_is_refused_with_the_cause(fill, sheet, message):
    with pytest.raises(UserError, match=message):
        fill(sheet)


def test_scores_that_could_not_be_scaled_are_said_to_be_so(fill):
    filled, lines = fill("ID,Student,Baselines (1)\n11.0,A,\n")
    assert (filled.splitlines()[1], "out of 100" in lines[0]) == (b"11.0,A,87.5", True)
