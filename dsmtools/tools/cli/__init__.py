"""The ``dsmtools`` command.

Each module's ``register`` adds some subcommands. A handler takes the parsed arguments, and imports
what it needs itself, so that ``--help`` stays quick.
"""

import argparse
import io
import sys
import warnings
from collections.abc import Sequence

import dsmtools
from dsmtools.tools.cli import book, evaluate, grade, vectors


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status. Bad input is reported in one line.

    Examples
    --------
    >>> main(["run", "no_such_chapter"])
    1
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a pipe on Windows cannot hold every word
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: _report("warning", message)
        try:
            args = _parser().parse_args(argv)
            args.handler(args)
            return 0
        except KeyError as error:
            _report("error", error.args[0] if error.args else error)  # str() would add quotes
        except OSError as error:
            _report("error", f"{error.filename}: {error.strerror}" if error.filename else error)
        except ValueError as error:
            _report("error", error)
        except MemoryError:
            _report("error", "ran out of memory; ask for less, or use a larger machine")
        except (KeyboardInterrupt, SystemError, ImportError) as error:
            # Compiled code wraps the interruption in an error of its own.
            if not _interrupted(error):
                raise
            _report("error", "interrupted")
            return 130
    return 1


def _interrupted(error: BaseException | None) -> bool:
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__ or error.__context__
    return error is not None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dsmtools", description="Build, run and compare distributional semantic models."
    )
    parser.add_argument("--version", action="version", version=f"dsmtools {dsmtools.__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (book, vectors, evaluate, grade):
        module.register(subparsers)
    return parser


def _report(kind: str, message: object) -> None:
    print(f"dsmtools: {kind}:", *str(message).splitlines(), file=sys.stderr)
