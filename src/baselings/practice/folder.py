"""A practice folder: the learner's files, and what the kit remembers about them in .baselings/."""

import itertools
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec import Struct

from baselings.course import Course
from baselings.errors import UserError
from baselings.record import ExerciseResult, to_json
from baselings.storage import write_atomically
from baselings.submission.answers import Submission
from baselings.submission.entries import Entry, folder_entries
from baselings.submission.files import read_entries, read_path

STATE = ".baselings"
HUNT_MARKER = ".hunt.json"


class Verdict(Struct):
    digest: str  # of the code that it was given for
    status: str
    score: float
    mistake: str | None


class Progress(Struct):
    format: int = 1
    verdicts: dict[str, Verdict] = {}
    hints: dict[str, int] = {}


@dataclass(frozen=True)
class Standing:
    state: str  # a result's status, or "unchecked" for code with no verdict yet
    score: float = 0.0
    mistake: str | None = None


class Folder:
    def __init__(self, root: Path, course: Course) -> None:
        self.root, self.course = root, course
        self.state = root / STATE

    @classmethod
    def around(cls, path: Path, course: Course) -> "Folder | None":
        here = path.resolve()
        return next((cls(root, course) for root in (here, *here.parents) if (root / STATE).is_dir()), None)

    @classmethod
    def current(cls, course: Course) -> "Folder":
        if folder := cls.around(Path(), course):
            return folder
        raise UserError("This is not a practice folder. Go to yours, or make one: baselings init DIR")

    def file(self, name: str) -> Path:
        return self.root / "exercises" / str(self.course.exercises[name].file)

    def entries(self) -> list[Entry]:
        """The learner's scripts and notebooks: not the zips they have handed in, nor a hunt's agent."""
        entries = [
            x for x in folder_entries(self.root) if x.path.suffix.lower() in (".py", ".ipynb") and not x.is_folder
        ]
        return [entry for entry in entries if not (self.root / entry.path.parent / HUNT_MARKER).exists()]

    def submission(self) -> Submission:
        return Submission(read_entries(self.entries()), self.course.stubbed)

    def back_up(self, path: Path) -> Path:
        """Move a file out of the way, to a name that is not taken."""
        names = (self.state / "backups" / f"{path.stem}.{number}{path.suffix}" for number in itertools.count(1))
        backup = next(name for name in names if not name.exists())
        backup.parent.mkdir(exist_ok=True)
        return path.rename(backup)

    def progress(self) -> Progress:
        path = self.state / "progress.json"
        try:
            return msgspec.json.decode(path.read_bytes(), type=Progress) if path.exists() else Progress()
        except msgspec.DecodeError as error:
            raise UserError(f"{path} is damaged ({error}). Delete it: your answers are not in it.") from None

    def save(self, progress: Progress) -> None:
        write_atomically(self.state / "progress.json", to_json(progress))

    def remember(self, results: list[ExerciseResult], submission: Submission) -> None:
        progress = self.progress()
        for result in results:
            digest = self.digest(result.name, submission)
            progress.verdicts[result.name] = Verdict(digest, result.status, result.score, result.mistake)
        self.save(progress)

    def standings(self, submission: Submission) -> dict[str, Standing]:
        """A verdict counts only while the code is the same as when it was given."""
        verdicts, standings = self.progress().verdicts, {}
        for name, exercise in self.course.exercises.items():
            verdict, digest = verdicts.get(name), self.digest(name, submission)
            if not digest:
                standings[name] = Standing("not_attempted" if exercise.file else "blocked")
            elif verdict and verdict.digest == digest:
                standings[name] = Standing(verdict.status, verdict.score, verdict.mistake)
            else:
                standings[name] = Standing("unchecked")
        return standings

    def digest(self, name: str, submission: Submission) -> str:
        """Empty while there is no code to check."""
        exercise = self.course.exercises[name]
        names = [name] if exercise.file else exercise.needs
        return "".join(program.digest[:16] for each in names for program in submission.programs(each))


def next_exercise(standings: dict[str, Standing]) -> str | None:
    return next((name for name, standing in standings.items() if standing.state != "passed"), None)


def read_submission(path: Path | None, course: Course) -> Submission:
    """With no path: the practice folder around here, or else exercises/, or else this folder."""
    folder = Folder.around(path or Path(), course)
    if folder and (not path or path.resolve() == folder.root):
        path, submission = folder.root, folder.submission()
    else:
        path = path or Path("exercises" if Path("exercises").is_dir() else ".")
        submission = Submission(read_path(path), course.stubbed)
    if submission.is_empty:
        raise UserError(f"{path}: {submission.why_empty()}")
    return submission
