"""The quick commands. None of them imports torch."""

from pathlib import Path

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from baselings.course import KIT, Course
from baselings.errors import UserError
from baselings.practice.folder import STATE, Folder, Standing, next_exercise
from baselings.report.terminal import mark, new_console, plain, rows
from baselings.report.wording import points
from baselings.stubs import without_markers

_STATES = {"not_attempted": "not attempted", "unchecked": "not checked yet", "blocked": "waiting"}


def init(course: Course, root: Path) -> None:
    folder = Folder(root, course)
    files = {folder.file(name): course.stub(name) for name in course.stubbed}
    files[root / "lesson.md"] = (KIT / "docs" / "lesson.md").read_text("utf-8")
    for inner in (STATE, "exercises"):
        (root / inner).mkdir(parents=True, exist_ok=True)
    kept = [path for path in files if path.exists()]
    for path in files.keys() - kept:
        path.write_text(files[path], "utf-8")
    lines = [
        f"Your practice folder is {root}." + f" {len(kept)} files were there already, and are untouched." * bool(kept)
    ]
    lines += ["Read lesson.md in it. Then go there and run: baselings watch"]
    new_console().print(plain("\n".join(lines)), soft_wrap=True)


def status(course: Course) -> None:
    console = new_console()
    if not (folder := Folder.around(Path(), course)):
        console.print(
            f"{course.title}\n\nTo start practising: baselings init DIR\nFor every command:   baselings --help"
        )
        return
    standings = folder.standings(folder.submission())
    console.print(
        Text(course.title, "bold"), progress_line(course, standings), "", what_next(folder, standings), sep="\n"
    )
    if next_exercise(standings):
        console.print("\n`baselings watch` checks each save. `baselings hint` helps when you are stuck.", style="dim")


def show_list(course: Course) -> None:
    folder = Folder.around(Path(), course)
    standings = folder.standings(folder.submission()) if folder else {}
    console = new_console()
    console.print(listing(course, standings, console.width))


def hint(course: Course, name: str | None) -> None:
    if name:
        course.exercise(name)
    if not (folder := Folder.around(Path(), course)) and name:
        new_console().print(rows([("Hint 1", course.exercises[name].hints[0])]))
        new_console().print("In a practice folder, each call gives a stronger hint.", style="dim")
        return
    folder = folder or Folder.current(course)
    standings = folder.standings(folder.submission())
    if not (name := name or next_exercise(standings)):
        raise UserError("Every exercise passes. Name one to see its hints anyway.")
    new_console().print(next_hint(folder, name, standings[name]))


def reset(course: Course, name: str) -> None:
    folder = Folder.current(course)
    if not course.exercise(name).file:
        raise UserError(f"{name} has no file of its own to reset.")
    path, message = folder.file(name), f"{name} is a stub again."
    if path.exists() and path.read_bytes() != course.stub(name).encode():
        message += f" Your version is kept as {folder.back_up(path).relative_to(folder.root)}."
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(course.stub(name).encode())
    new_console().print(plain(message))


def solution(course: Course, name: str, insist: bool) -> None:
    from rich.syntax import Syntax

    if not course.exercise(name).file:
        raise UserError(f"{name} has no solution of its own: it uses {', '.join(course.exercises[name].needs)}.")
    folder = Folder.around(Path(), course)
    if not insist and not (folder and folder.standings(folder.submission())[name].state == "passed"):
        raise UserError(f"Your {name} has not passed a check yet. Try `baselings hint {name}`, or add --insist.")
    code = without_markers(course.solution(name)).rstrip()
    new_console().print(Syntax(code, "python", theme="ansi_dark", background_color="default"), soft_wrap=True)


def progress_line(course: Course, standings: dict[str, Standing]) -> Text:
    passed = sum(standing.state == "passed" for standing in standings.values())
    score = points(sum(standing.score for standing in standings.values()), course.points)
    marks = Text("").join(mark(standing.state) for standing in standings.values())
    return marks + f"  {passed} of {len(standings)} done, {score} points"


def what_next(folder: Folder, standings: dict[str, Standing]) -> Text:
    if not (name := next_exercise(standings)):
        return Text(
            "All done. `baselings lab` shows what your code does to the gradient, and `baselings submit` zips it."
        )
    exercise = folder.course.exercises[name]
    action = f"Edit exercises/{exercise.file}" if exercise.file else f"It uses {', '.join(exercise.needs)}"
    if standings[name].state == "unchecked":
        action = "It has not been checked since it changed"
    return Text.assemble("Next: ", (name, "bold"), f". {exercise.summary}.\n{action}")


def listing(course: Course, standings: dict[str, Standing], width: int) -> Table:
    table = Table.grid(padding=(0, 1))
    for justify in ("left", "left", "right", "left"):
        table.add_column(justify=justify, overflow="fold")
    for name, exercise in course.exercises.items():
        standing = standings.get(name)
        state = standing.mistake or _STATES.get(standing.state, standing.state) if standing else exercise.summary
        score = points(standing.score if standing else 0, exercise.points)
        cells = mark(standing.state if standing else "not_attempted"), name, score
        table.add_row(*cells, Text(state if width >= 50 else "", "dim"))
    return table


def next_hint(folder: Folder, name: str, standing: Standing) -> RenderableType:
    """The diagnosed mistake if there is one, and the hints so far with one more."""
    hints, progress = folder.course.exercises[name].hints, folder.progress()
    shown = progress.hints[name] = min(progress.hints.get(name, 0) + 1, len(hints))
    folder.save(progress)
    parts: list[RenderableType] = [Text(name, "bold")]
    if mistake := folder.course.mistakes.get(standing.mistake or ""):
        parts.append(rows([("Last check", mistake.title), ("Try", mistake.nudge)]))
    return Group(*parts, rows([(f"Hint {n}/{len(hints)}", text) for n, text in enumerate(hints[:shown], 1)]))
