"""`baselings verify`: stubs fail, solutions pass, and every mistake is caught under its own id."""

from collections.abc import Iterator

from baselings.authoring.generate import stale_files
from baselings.authoring.wrong_answers import ALSO_RIGHT, wrong_answers
from baselings.course import KIT, Course, load_course
from baselings.grading.grader import Grader
from baselings.submission.answers import Submission
from baselings.submission.files import read_path
from baselings.worker.launcher import Launcher


def verify(course: Course, launcher: Launcher) -> Iterator[tuple[str, list[str]]]:
    """Each claim about the course, with whatever contradicts it."""
    stale = stale_files(load_course())
    yield ("Generated files are current", [f"{path.name} is stale. Run `baselings verify --update`." for path in stale])
    if stale:
        return
    grader = Grader(course)
    stubs, solutions = (
        grader.grade(Submission(read_path(KIT / folder), course.stubbed), launcher).exercises
        for folder in ("exercises", "solutions")
    )
    yield (
        "Stubs earn nothing",
        [f"{x.name} is {x.status}" for x in stubs if x.status not in ("not_attempted", "blocked")],
    )
    yield "Solutions pass", [f"{x.name}: {x.message}" for x in solutions if x.status != "passed"]

    for name in course.stubbed:
        answers, problems = wrong_answers(name), []
        for wrong in answers:
            (result,) = grader.grade(Submission.of_text(wrong.source(), course.stubbed), launcher, [name]).exercises
            if (result.status, result.mistake) != (
                ("passed", None) if wrong.id == ALSO_RIGHT else ("failed", wrong.id)
            ):
                problems.append(f"{wrong.variant} is {result.status}, as {result.mistake}: {result.message}")
        yield f"{len(answers)} catalogued answers to {name} are recognised", problems

    shown = {wrong.id for name in load_course().stubbed for wrong in wrong_answers(name)}
    yield "Every mistake has a wrong answer", sorted(course.mistakes.keys() - shown)
