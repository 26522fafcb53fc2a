"""Gradient descent on next-word prediction. This is the only module that imports JAX.

Compiling takes far longer than training a small network, so the compiled step is given arrays of
a few fixed shapes, and takes the rates and the number of updates as data.

Processors differ in the last bits of a sum, and training can blow that up to the third decimal. So
gradients are taken in double precision and each change to a weight is rounded to a far coarser
grain, which nearly always leaves the weights the same to the bit.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from math import ceil, frexp, prod
from typing import Any

import jax
import jax.experimental
import jax.numpy as jnp
import numpy as np
import optax

from dsmtools._utils import Array, progress_bar
from dsmtools.neural.stream import Stream

BATCH = 128  # tokens in one update, padding included
FEWEST_UPDATES = 500  # unless the model gives its epochs
_SHORT = 8  # the width of a row, if every sentence fits it
_BITS = 12  # of a change as large as the first rate
_CHUNK = 32  # updates in one call
_ROUND = 32  # The vocabulary is padded to a multiple, since a small sample may lack a word.

_OPTIMISER = optax.chain(optax.clip_by_global_norm(1.0), optax.scale_by_adam())
# A context, so that the user's own JAX settings stay as they are. Old JAX keeps it elsewhere.
_double_precision = vars(jax if hasattr(jax, "enable_x64") else jax.experimental)["enable_x64"]
# The steps are tiny, so both compiling and running are quicker with less of XLA's cleverness.
_OPTIONS: dict[str, Any] = {}
if jax.__version__.startswith("0.10."):  # Another version may refuse these.
    _OPTIONS["xla_backend_optimization_level"] = 1
    _OPTIONS["xla_cpu_scheduler_type"] = "CPU_SCHEDULER_TYPE_MEMORY_OPTIMIZED"

Layout = tuple[tuple[str, tuple[int, ...]], ...]


def train(
    model: Any,
    forward: tuple[Callable[..., Any], Any],
    stream: Stream,
    by_word: Mapping[str, Array],
    others: Mapping[str, Array],
    fractions: Sequence[float],
) -> Iterator[tuple[int, dict[str, Array]]]:
    """Yield the tokens seen and the weights, at each of some fractions of one run."""
    size = len(next(iter(by_word.values())))
    start = {
        name: np.concatenate([x, np.zeros((-size % _ROUND, *x.shape[1:]))])
        for name, x in by_word.items()
    } | dict(others)
    layout = tuple((name, x.shape) for name, x in start.items())
    flat = np.concatenate([x.ravel() for x in start.values()])

    width = min(_SHORT, model.length) if stream.positions.max() < _SHORT else model.length
    rows, height = stream.rows(width), max(1, BATCH // width)
    epochs = ceil(FEWEST_UPDATES * height / len(rows)) if model.epochs is None else model.epochs
    updates = ceil(epochs * len(rows) / height)

    grain = 2.0 ** (frexp(model.rate)[1] - _BITS)  # A power of two, so its multiples are exact.
    with _double_precision(True):  # Adam starts from NumPy's zeros, which need no compiling.
        shapes = jax.eval_shape(_OPTIMISER.init, flat)
    state, done, seen = jax.tree.map(lambda x: np.zeros(x.shape, x.dtype), shapes), 0, 0
    with progress_bar(type(model).__name__, epochs * len(stream.inputs), unit=" tokens") as bar:
        for stop in sorted({round(fraction * updates) for fraction in fractions}):
            while done < stop:
                count, steps = min(_CHUNK, stop - done), done + np.arange(_CHUNK)
                places = steps[:, None] * height + np.arange(height)
                cells = rows[places % len(rows)]
                cells[places >= epochs * len(rows)] = -1
                batches = (
                    stream.inputs[cells].astype(np.int32),
                    np.where(cells < 0, 0, stream.positions[cells]).astype(np.int32),
                    np.where(cells < 0, -1, stream.targets[cells]).astype(np.int32),
                    model.rate / grain * (1 - steps / updates),
                )
                with _double_precision(True):
                    flat, state = jax.block_until_ready(
                        _descend(*forward, layout, flat, state, batches, count, size, grain)
                    )
                done, seen = done + count, seen + int((cells[:count] >= 0).sum())
                bar.update(seen - bar.n)
            yield seen, _named(np.array(flat), layout)


def _named(flat: Any, layout: Layout, split: Callable[..., Any] = np.split) -> dict[str, Any]:
    """Cut one long vector into the weights. Adam on one vector compiles much sooner."""
    ends = np.cumsum([prod(shape) for _, shape in layout])[:-1]
    parts = zip(layout, split(flat, ends), strict=True)
    return {name: part.reshape(shape) for (name, shape), part in parts}


@partial(jax.jit, static_argnums=(0, 1, 2), compiler_options=_OPTIONS)
def _descend(
    forward: Callable[..., Any],
    setting: Any,
    layout: Layout,
    flat: Any,
    state: Any,
    batches: Any,
    count: int,
    size: int,
    grain: float,
) -> Any:
    """Make the first `count` updates of `batches`, over `size` tokens. Rates are in grains."""

    def loss(flat: Any, ids: Any, positions: Any, targets: Any) -> Any:
        logits = forward(_named(flat, layout, jnp.split), ids, positions, setting, jax)
        tokens = jnp.arange(logits.shape[-1])
        logs = jax.nn.log_softmax(jnp.where(tokens < size, logits, -1e9))
        return -jnp.where(tokens == targets[..., None], logs, 0).sum() / ids.size

    def update(i: Any, carried: Any) -> Any:
        flat, state = carried
        *batch, rate = (x[i] for x in batches)
        direction, state = _OPTIMISER.update(jax.grad(loss)(flat, *batch), state)
        return flat - grain * jnp.round(rate * direction), state

    return jax.lax.fori_loop(0, count, update, (flat, state))
