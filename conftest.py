"""Settings for the chapters, the tests and the doctests alike."""

import os

# Kernels inherit this. A bar appears only on a slow machine, and nbval would count it as output.
os.environ["DSMTOOLS_PROGRESS"] = "0"
