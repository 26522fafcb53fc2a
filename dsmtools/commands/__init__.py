"""One module for each command.

A module has a function ``register(subparsers: Subparsers)``, which adds its parser and calls
``parser.set_defaults(handler=function)``. The handler takes the parsed arguments, and returns
nothing or an exit status. It imports what it needs itself, so that ``--help`` stays quick.
Modules whose names start with an underscore are not commands.
"""

import argparse
from typing import TypeAlias

Subparsers: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
