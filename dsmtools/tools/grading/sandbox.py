"""Start a Python that has no network, limited memory, and no files but its own and Python's."""

import json
import os
import queue
import shutil
import site
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil

from dsmtools._utils import checks
from dsmtools.tools.grading import worker

MEMORY = min(
    4 * 10**9, checks.memory_limit() // 2
)  # for a submission's processes and files together
TOO_LONG, TOO_BIG, CRASHED = "ran for too long", "ran out of memory", "Python exited or crashed"
_PACKAGE = Path(__file__).parents[2]
_REMEDY = (
    "students' code runs in bubblewrap: on Linux, install it (sudo apt install bubblewrap) and "
    "allow it user namespaces; on Windows use WSL 2, and on macOS a Linux virtual machine. "
    "--unconfined runs the code with all your rights instead"
)
# Any other variable might hold a secret, or the way to one.
_INHERITED = ("APPDATA", "HOME", "LANG", "LD_LIBRARY_PATH", "PATH", "SYSTEMROOT", "USERPROFILE")
_SETTINGS = {
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "PIP_DRY_RUN"], "1"),
    **dict.fromkeys(["PYTHONHASHSEED", "DSMTOOLS_PROGRESS", "PIP_RETRIES"], "0"),
    "MPLBACKEND": "agg",
    "PYTHONPATH": str(_PACKAGE.parent),
    "PYTHONUSERBASE": site.getuserbase(),
}


def visible() -> list[Path]:
    """Return what Python needs. A whole prefix, or a clone on its path, could hold anything."""
    programs = [Path(sys.executable)]
    while programs[-1].is_symlink():
        programs.append(programs[-1].parent / programs[-1].readlink())
    prefixes = ["/", "/usr", sys.base_prefix, *(str(x.parent.parent) for x in programs)]
    paths = [Path(x, part) for x in prefixes for part in ("bin", "lib", "lib64", "pyvenv.cfg")]
    own = [x for x in sys.path if x == site.getusersitepackages()]
    more = [*site.getsitepackages(), *own, "/etc/ld.so.cache", "/etc/alternatives"]
    return sorted({*paths, *(Path(x) for x in more), _PACKAGE})


@dataclass(frozen=True)
class Sandbox:
    """How code is run. Only `trusted` code adds to the caches, of which the rest gets copies."""

    cache: Path
    timeout: int
    confined: bool = True
    trusted: bool = False

    @contextmanager
    def python(self, files: Mapping[str, str]) -> Iterator[Callable[[str, bool], str]]:
        """Give a function that runs code, or a test, beside `files`, and returns its problem."""
        scratch = Path(tempfile.mkdtemp())
        try:
            shutil.copytree(self.cache, scratch / ".cache")
            (scratch / "work").mkdir()
            for name, text in files.items():
                (scratch / "work" / name).write_bytes(text.encode())
            with self._start(scratch) as process:
                try:
                    if not process.stdout.readline():
                        raise ValueError(f"{process.stderr.read().decode().strip()}; {_REMEDY}")
                    yield partial(self._ask, process, scratch)
                finally:
                    for member in _family(process):
                        with suppress(psutil.Error):
                            member.kill()
            if self.trusted:
                shutil.copytree(scratch / ".cache", self.cache, dirs_exist_ok=True)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def _start(self, scratch: Path) -> psutil.Popen:
        command = [sys.executable, "-m", worker.__name__, str(MEMORY)]
        env = {name: os.environ[name] for name in _INHERITED if name in os.environ} | _SETTINGS
        env |= dict.fromkeys(["IPYTHONDIR", "TMPDIR"], "/tmp" if self.confined else str(scratch))
        if self.confined:
            command, env["HOME"] = [*self._bubblewrap(scratch), *command], "/tmp"
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        return psutil.Popen(command, cwd=scratch / "work", env=env, bufsize=0, **pipes)

    def _bubblewrap(self, scratch: Path) -> list[str]:
        if not (program := shutil.which("bwrap")):
            raise ValueError(_REMEDY)
        words: list[object] = [program, "--unshare-all", "--cap-drop", "ALL", "--new-session"]
        words += ["--die-with-parent", "--proc", "/proc", "--dev", "/dev", "--chdir", "/tmp/work"]
        words += ["--bind", scratch, "/tmp", "--bind", scratch, "/dev/shm"]
        for path in visible():
            words += ["--bind-try" if self.trusted else "--ro-bind-try", path, path]
        # Numba reads compiled code only from a folder in which it may write.
        for folder in () if self.trusted else {x.parent for x in _PACKAGE.rglob("*.nbi")}:
            copy = shutil.copytree(folder, scratch / folder.relative_to(_PACKAGE))
            words += ["--bind", copy, folder]
        return [*map(str, words), "--remount-ro", "/dev", "--remount-ro", "/"]

    def _ask(self, process: psutil.Popen, scratch: Path, code: str, is_test: bool) -> str:
        replies: queue.Queue[bytes] = queue.Queue()

        def exchange() -> None:
            try:
                process.stdin.write(json.dumps([code, is_test]).encode() + b"\n")
                replies.put(process.stdout.readline(1_000))
            except (OSError, ValueError):
                replies.put(b"")

        threading.Thread(target=exchange, daemon=True).start()
        deadline = time.monotonic() + self.timeout
        while time.monotonic() < deadline:
            with suppress(queue.Empty):
                reply = replies.get(timeout=0.25).decode(errors="replace") or CRASHED
                return TOO_BIG if reply.startswith("MemoryError") else reply.strip()
            with suppress(psutil.Error, OSError):
                used = sum(member.memory_info().rss for member in _family(process))
                if used + sum(file.lstat().st_size for file in scratch.rglob("*")) > MEMORY:
                    return TOO_BIG
        return TOO_LONG


def _family(process: psutil.Process) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return [process, *process.children(recursive=True)]
    return []
