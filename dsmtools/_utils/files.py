"""Write a file whole or not at all, and never over a file of another kind."""

import itertools
import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from dsmtools._utils import FileName


def check_destination(path: Path) -> None:
    """Refuse a path at which no file can be written."""
    if not path.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: there is no folder {path.parent}")
    if path.is_dir():
        raise IsADirectoryError(f"cannot write {path}: it is a folder")
    if path.exists() and not path.is_file():
        raise OSError(f"cannot write {path}: it is a device or a pipe, not an ordinary file")
    if not os.access(path.parent, os.W_OK):
        raise PermissionError(f"cannot write {path}: the folder {path.parent} is read-only")


def check_folder(path: Path) -> None:
    """Refuse a folder that can be neither written in nor made. Nothing is created."""
    nearest = next(folder for folder in (path, *path.absolute().parents) if folder.exists())
    if not nearest.is_dir():
        raise NotADirectoryError(f"cannot write in {path}: {nearest} is a file")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise PermissionError(f"cannot write in {path}: the folder {nearest} is read-only")


def check_output(
    path: Path, kind: str, is_own: Callable[[Path], object], force: bool = False
) -> None:
    """Refuse a destination that cannot be written, or that holds something other than `kind`.

    This is the one rule for every name that a user chooses. `is_own` tells whether an existing
    file is of the kind being written; a ValueError from it means no.
    """
    check_destination(path)
    if force or not path.exists() or not path.stat().st_size:
        return
    with suppress(ValueError):
        if is_own(path):
            return
    raise FileExistsError(
        f"{path} exists and is not {kind}; choose another name, "
        "or overwrite it with force=True or --force"
    )


def free_name(path: Path) -> Path:
    """Return the first of ``marks-2.csv``, ``marks-3.csv`` and so on that does not exist."""
    names = (path.with_stem(f"{path.stem}-{n}") for n in itertools.count(2))
    return next(name for name in names if not name.exists())


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Open a file for writing, so that a failure leaves any older version whole."""
    check_destination(path)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    except OSError as error:
        # A full disk's error names no file, and others name the hidden one.
        if error.errno and error.filename in (None, str(partial)):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: FileName, content: bytes) -> None:
    """Write a whole file by `replacing` it."""
    with replacing(Path(path)) as file:
        file.write(content)
