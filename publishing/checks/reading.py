"""Read a string as the package reads a file, which the playground must match."""

import tempfile
from pathlib import Path

from dsmtools import Corpus


def sentences(text: str) -> list[list[str]]:
    """Return the sentences that `Corpus.read` finds, which may be none."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.txt").write_bytes(text.encode())
        Path(folder, "b.txt").write_text("end")  # A corpus cannot be empty.
        return list(Corpus.read(folder))[:-1]
