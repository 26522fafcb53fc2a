"""Start a kernel as a copy of this process, which has already imported what chapters use.

Those imports take about four seconds, longer than a short chapter's own work. Each chapter still
has a process to itself, and nothing that it does reaches another.
"""

import asyncio
import importlib
import io
import multiprocessing
import os
import signal
import threading
from typing import Any

from jupyter_client.connect import KernelConnectionInfo
from jupyter_client.provisioning.local_provisioner import LocalProvisioner

COMMON = (
    *("ipykernel.kernelapp", "ipykernel.debugger", "matplotlib.pyplot", "scipy.stats", "altair"),
    *("dsmtools.book.chapter", "dsmtools.replication", "ml_dtypes"),
)


def warm_up() -> None:
    """Import the common libraries, and make them load what they put off until their first use."""
    os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"  # or the debugger prints advice
    for name in COMMON:
        importlib.import_module(name)
    import numba
    from matplotlib.figure import Figure
    from tqdm import tqdm

    from dsmtools import datasets

    # A progress bar would otherwise leave a thread here, and one lock in all the kernels.
    tqdm.monitor_interval = 0
    tqdm.set_lock(threading.RLock())
    datasets.wordnet_glosses()  # Six chapters would each take a second to read them.
    numba.njit(lambda x: x)(0)
    Figure().add_subplot(title="$x$").figure.savefig(io.BytesIO())  # type: ignore[union-attr]


class Forking(LocalProvisioner):
    """Forks where Jupyter would start a new Python."""

    async def launch_kernel(self, cmd: list[str], **options: Any) -> KernelConnectionInfo:
        """Start the kernel with the arguments, folder and variables that it would have had."""
        arguments = [*cmd[cmd.index("-f") :], f"--IPKernelApp.parent_handle={os.getpid()}"]
        kernel = _Kernel(arguments, options["cwd"], options["env"])
        self.process, self.pid, self.pgid = kernel, kernel.pid, kernel.pid  # type: ignore[assignment]
        return self.connection_info


class _Kernel:
    """A forked process, with what Jupyter uses of `subprocess.Popen`."""

    stdin = stdout = stderr = None

    def __init__(self, *arguments: object) -> None:
        self.process = multiprocessing.get_context("fork").Process(target=_serve, args=arguments)
        self.process.start()
        self.pid = self.process.pid

    def poll(self) -> int | None:
        return self.process.exitcode

    wait = poll  # Jupyter polls until the process has ended

    def send_signal(self, number: int) -> None:
        if self.pid and self.process.is_alive():
            os.kill(self.pid, number)


def _serve(arguments: list[str], folder: str, variables: dict[str, str]) -> None:
    import matplotlib as mpl
    import pandas as pd
    from ipykernel.kernelapp import IPKernelApp

    os.setsid()
    os.chdir(folder)
    os.environ.update(variables)
    # The parent's event loop would otherwise receive this process's signals, and its events.
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    asyncio.set_event_loop(asyncio.new_event_loop())
    # What these two choose when they are first imported inside a kernel.
    mpl.rcParams["backend"] = "module://matplotlib_inline.backend_inline"
    pd.set_option("display.max_columns", 20)
    IPKernelApp.launch_instance(arguments)
