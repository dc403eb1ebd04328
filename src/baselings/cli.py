"""The command line. Each command imports what it needs, so that the quick ones stay quick."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from baselings.course import FULL_KIT, load_course, require_full_kit
from baselings.errors import UserError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

Name = Annotated[str, typer.Argument(metavar="NAME", help="An exercise, as `list` names it.")]
Work = Annotated[Path | None, typer.Argument(metavar="[PATH]", help="A .py file, notebook, folder or zip.")]
CourseFile = Annotated[Path | None, typer.Option("--course", metavar="FILE", help="Your own course file.")]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")]


@app.callback(invoke_without_command=True)
def status(context: typer.Context) -> None:
    """Exercises on baselines and variance reduction in policy gradients.

    With no command, it says where you are and what to do next.
    """
    if context.invoked_subcommand is None:
        from baselings.practice import commands

        commands.status(load_course())


@app.command()
def check(
    path: Work = None,
    only: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Just this exercise. Repeatable.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result record.")] = False,
    course_file: CourseFile = None,
) -> None:
    """Grade your work. Exits 0 if all passed, 1 if not, 2 if it could not run."""
    from baselings.practice.check import check

    raise typer.Exit(check(load_course(course_file), path, only or [], as_json))


@app.command()
def watch() -> None:
    """Recheck each exercise as you save it."""
    from baselings.practice.watch import watch

    watch(load_course())


@app.command("list")
def list_exercises() -> None:
    """Show the state of each exercise."""
    from baselings.practice import commands

    commands.show_list(load_course())


@app.command()
def hint(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="By default, the next exercise.")] = None,
) -> None:
    """Give the next hint for an exercise."""
    from baselings.practice import commands

    commands.hint(load_course(), name)


@app.command()
def reset(name: Name) -> None:
    """Start an exercise again. Your version is kept as a backup."""
    from baselings.practice import commands

    commands.reset(load_course(), name)


@app.command()
def submit() -> None:
    """Zip your work for handing in, and say what is unfinished."""
    from baselings.practice.submit import submit

    submit(load_course())


@app.command()
def lab(path: Work = None, out: Out = Path("lab")) -> None:
    """Run experiments with your functions, and write them up as a page."""
    from baselings.lab.run import run_lab
    from baselings.practice.folder import read_submission

    course = load_course()
    run_lab(course, read_submission(path, course), out)


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Make a practice folder."""
    from baselings.practice import commands

    commands.init(load_course(), folder)


@app.command(hidden=not FULL_KIT)
def solution(
    name: Name, insist: Annotated[bool, typer.Option("--insist", help="Even if yours does not pass.")] = False
) -> None:
    """Show our answer, once yours passes."""
    require_full_kit("solution")
    from baselings.practice import commands

    commands.solution(load_course(), name, insist)


@app.command(hidden=not FULL_KIT)
def hunt(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("hunt"),
    seed: Annotated[int | None, typer.Option(help="Picks the bug. By default, chance does.")] = None,
    reveal: Annotated[bool, typer.Option("--reveal", help="Give up, and name the bug.")] = False,
) -> None:
    """Find a silent bug in an agent. Run it again to check your repair."""
    require_full_kit("hunt")
    from baselings.practice.hunt import hunt

    raise typer.Exit(hunt(load_course(), folder, seed, reveal))


@app.command(hidden=not FULL_KIT)
def grade(
    submissions: Annotated[Path, typer.Argument(help="A folder or zip: an LMS download, or one entry a student.")],
    out: Out,
    jobs: Annotated[int | None, typer.Option(min=1, metavar="N", help="By default, one for each core.")] = None,
    course_file: CourseFile = None,
    gradebook: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A Canvas or Moodle CSV to fill in, or nbgrader's gradebook.db.")
    ] = None,
    column: Annotated[str | None, typer.Option(metavar="TITLE", help="The gradebook's column for the scores.")] = None,
    assignment: Annotated[str | None, typer.Option(metavar="NAME", help="The assignment in an nbgrader tree.")] = None,
    due: Annotated[str | None, typer.Option(metavar="TIME", help="Flag later work, as in 2027-03-01T23:59.")] = None,
    unconfined: Annotated[bool, typer.Option("--unconfined", help="Run students' code with your own rights.")] = False,
) -> None:
    """Grade a whole class. Run it again to resume."""
    require_full_kit("grade")
    from baselings.classroom.command import Options, grade_class

    grade_class(Options(submissions, out, jobs, course_file, gradebook, column, assignment, due, not unconfined))


@app.command(hidden=not FULL_KIT)
def release(out: Out, course_file: CourseFile = None) -> None:
    """Build the student handout, the nbgrader course and the Gradescope autograder."""
    require_full_kit("release")
    from baselings.release.build import release

    for path in release(load_course(course_file), out):
        typer.echo(f"Wrote {path}")


@app.command(hidden=not FULL_KIT)
def verify(
    course_file: CourseFile = None,
    update: Annotated[bool, typer.Option("--update", help="First regenerate the stubs and recorded numbers.")] = False,
) -> None:
    """Check the course itself: its stubs, solutions and catalogued mistakes."""
    require_full_kit("verify")
    from baselings.authoring import generate, verify
    from baselings.worker.launcher import Launcher

    course, failed = load_course(course_file), False
    with Launcher(course.limits) as launcher:
        if update:
            generate.regenerate(load_course(), launcher)
        for claim, problems in verify.verify(course, launcher):
            typer.echo("\n    ".join([f"{'✗' if problems else '✓'} {claim}", *problems]))
            failed |= bool(problems)
    raise typer.Exit(int(failed))


def main() -> None:
    # The grader's arrays are small, and threads would only compete with the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        app(prog_name="baselings")
    except (UserError, OSError) as error:
        from baselings.report.wording import printable

        typer.echo(f"baselings: {printable(str(error))}", err=True)
        sys.exit(2)
