"""Starting worker processes. This module imports little, so that torch can load while the grader does."""

import json
import os
import shutil
import site
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Self

from baselings.course import PACKAGE, Limits

CAN_FORK = sys.platform == "linux"
_PASSED_ON = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")
_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "CUDA_VISIBLE_DEVICES": "",
    "TORCHDYNAMO_DISABLE": "1",  # torch.compile would need a compiler
    "MPLBACKEND": "Agg",
    "PYTHONHASHSEED": "0",
    "PYTHONBREAKPOINT": "0",
    "PYTHONUTF8": "1",
    "USER": "student",
}


class Launcher:
    """Opens one fresh worker at a time: forked from a warm process, or spawned ahead of need."""

    def __init__(
        self,
        limits: Limits,
        *,
        optimizers: bool = True,
        confine: bool = True,
        require_guards: bool = False,
        private: Iterable[Path] = (),
        user: int | None = None,
        fork: bool = CAN_FORK,
    ) -> None:
        """`private` paths stay unreadable even inside a library folder. As root, `user` is a uid to drop to."""
        self.limits, self._fork = limits, fork
        self._root = tempfile.mkdtemp(prefix="baselings-")
        self._settings = {
            "root": self._root,
            "fork": fork,
            "optimizers": optimizers,
            "confine": confine,
            "require_guards": require_guards,
            "private": [str(path.resolve()) for path in private],
            "user": user,
            "memory_mb": limits.memory_mb,
            "disk_mb": limits.disk_mb,
        }
        self._used = False
        self._spawned: subprocess.Popen[bytes] | None = None
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        if fork:
            self._control, theirs = socket.socketpair()
            with theirs:
                self._server = self._start(theirs.fileno(), subprocess.DEVNULL)
        else:
            self._server = self._start(subprocess.PIPE, subprocess.PIPE)

    def open(self) -> tuple[IO[bytes], IO[bytes]]:
        """End the last worker, and return the request and reply streams of a new one."""
        self._used = True
        if not self._fork:
            _end(self._spawned)
            self._spawned, self._server = self._server, self._start(subprocess.PIPE, subprocess.PIPE)
            assert self._spawned.stdin and self._spawned.stdout
            return self._spawned.stdin, self._spawned.stdout
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        socket.send_fds(self._control, [b"+"], [their_requests, their_replies])
        os.close(their_requests)
        os.close(their_replies)
        return os.fdopen(requests, "wb"), os.fdopen(replies, "rb")

    def log(self) -> str:
        """The end of what the process printed while starting."""
        self._log.seek(0)
        return self._log.read().decode(errors="replace")[-500:].strip()

    def close(self) -> None:
        if self._fork:
            self._control.close()  # the server clears its worker away, and exits
            if not self._used:
                self._server.kill()  # no need to wait for torch
            self._server.wait()
        else:
            _end(self._spawned)
            _end(self._server)
        self._log.close()
        shutil.rmtree(self._root, ignore_errors=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self, stdin: int, stdout: int) -> subprocess.Popen[bytes]:
        # The same packages as here, but never the working folder, which may hold a student's files.
        packages = [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
        if str(PACKAGE.parent) not in site.getsitepackages():
            packages.insert(0, str(PACKAGE.parent))
        extra = [path for path in packages if path not in site.getsitepackages()]
        environment = _ENVIRONMENT | {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        environment |= dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], self._root)
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "baselings.worker", json.dumps(self._settings)],
            stdin=stdin,
            stdout=stdout,
            stderr=self._log,
            env=environment | {"PYTHONPATH": os.pathsep.join(extra)},
            cwd=self._root,
            start_new_session=True,  # Ctrl-C is for the grader, which then cleans up
        )


def _end(process: subprocess.Popen[bytes] | None) -> None:
    if process:
        process.kill()
        process.wait()
