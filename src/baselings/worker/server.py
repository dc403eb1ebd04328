"""The process that loads torch, and then either forks workers or is one.

It starts with a bare environment and never reads a solution, a grader or the course's seed.
"""

import contextlib
import gc
import json
import os
import shutil
import signal
import socket
import sys
import tempfile
from pathlib import Path
from typing import IO, Any

import psutil
import torch

from baselings.worker import wire
from baselings.worker.confine import Guards, missing_guard
from baselings.worker.runner import Runner

_LAST_RESORT_CPU_SECONDS = 3600  # ends a looping worker whose grader was killed


def main() -> None:
    settings = json.loads(sys.argv[1])
    if settings["require_guards"] and (reason := missing_guard()):
        sys.exit(reason)  # the grader found them, but its environment is richer than this one
    torch.set_num_threads(1)
    if settings["optimizers"]:
        torch.optim.Adam([torch.zeros(1, requires_grad=True)]).step()
    guards = None
    if settings["confine"] and sys.platform == "linux":
        guards = Guards([Path(path) for path in settings["private"]])
    gc.freeze()
    gc.enable()
    if settings["fork"]:
        _fork_workers(socket.socket(fileno=os.dup(0)), settings, guards)
    else:
        _work(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), settings, guards)


def _fork_workers(control: socket.socket, settings: dict[str, Any], guards: Guards | None) -> None:
    """One worker at a time. Whenever the grader speaks or dies, the last worker is cleared away."""
    pid = 0
    while True:
        descriptors = socket.recv_fds(control, 1, 2)[1]
        if pid:
            os.kill(pid, signal.SIGKILL)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
        for scratch in Path(settings["root"]).iterdir():
            shutil.rmtree(scratch, ignore_errors=True)
        if not descriptors:
            shutil.rmtree(settings["root"], ignore_errors=True)
            return
        if (pid := os.fork()) == 0:
            try:
                control.close()
                os.setsid()
                _work(os.fdopen(descriptors[0], "rb"), os.fdopen(descriptors[1], "wb"), settings, guards)
            finally:
                os._exit(0)
        for descriptor in descriptors:
            os.close(descriptor)


def _work(requests: IO[bytes], replies: IO[bytes], settings: dict[str, Any], guards: Guards | None) -> None:
    scratch = Path(tempfile.mkdtemp(dir=settings["root"]))
    os.chdir(scratch)
    tempfile.tempdir = str(scratch)
    os.environ.update(dict.fromkeys(["HOME", "TMPDIR", "MPLCONFIGDIR", "TORCHINDUCTOR_CACHE_DIR"], str(scratch)))
    sys.argv[1:] = []
    if sys.platform == "linux":
        _set_limits(settings, scratch)
    if guards:
        guards.apply(scratch)
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null, descriptor)
    wire.send(replies, {"pid": os.getpid(), "scratch": str(scratch)})
    runner = Runner()
    with contextlib.suppress(EOFError):
        while True:
            wire.send(replies, runner.handle(wire.receive(requests)))


def _set_limits(settings: dict[str, Any], scratch: Path) -> None:
    import resource

    limits = {
        resource.RLIMIT_AS: psutil.Process().memory_info().vms + settings["memory_mb"] * 2**20,
        resource.RLIMIT_FSIZE: settings["disk_mb"] * 2**20,
        resource.RLIMIT_CPU: _LAST_RESORT_CPU_SECONDS,
        resource.RLIMIT_NOFILE: 64,
        resource.RLIMIT_CORE: 0,
    }
    if (user := settings["user"]) is not None:
        limits[resource.RLIMIT_NPROC] = 64
        os.chown(scratch, user, user)
        scratch.parent.chmod(0o711)
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
    for kind, limit in limits.items():
        hard = resource.getrlimit(kind)[1]
        limit = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
        resource.setrlimit(kind, (limit, limit))
