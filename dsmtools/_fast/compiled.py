"""Numba, with packs of numbers that the processor works on at once.

Numba vectorises a sum only if it may reorder it, and the order then depends on the processor. A
pack fixes the order in the source: each of its places is plain single-precision arithmetic, on any
machine. Packs take + - * / with one another and with ``np.float32``. Nothing here checks bounds.

Numba's cache does not notice edits to this file: delete the ``__pycache__`` folders after one.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import extending, njit, types
from numba.extending import lower_builtin, models, register_model, type_callable

from dsmtools._utils import Array

#: The numbers that fill a cache line.
PACK = 16
_INT = ir.IntType(32)
_intrinsic: Any = extending.intrinsic  # Its stubs count the first argument, which Numba supplies.


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function on its first call, and keep the result on disk where that is possible."""
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
    try:
        return njit(cache=True, **options)(function)
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        return njit(**options)(function)


def aligned_zeros(*shape: int) -> Array:
    """Return single-precision zeros that start on a cache line, so that no pack straddles two."""
    size = int(np.prod(shape))
    spare = np.zeros(size + PACK, np.float32)
    return spare[-spare.ctypes.data % 64 // 4 :][:size].reshape(shape)


class _Pack(types.Type):
    def __init__(self, width: int) -> None:
        self.width, self.vector = width, ir.VectorType(ir.FloatType(), width)
        super().__init__(f"Pack({width})")


register_model(_Pack)(lambda manager, pack: models.PrimitiveModel(manager, pack, pack.vector))


def _shuffle(builder: Any, vector: Any, places: Any) -> Any:
    order = ir.Constant(ir.VectorType(_INT, len(places)), list(places))
    return builder.shuffle_vector(vector, vector, order)


def _spread(builder: Any, value: Any, kind: Any) -> Any:
    """Repeat a single number to fill a pack."""
    if not isinstance(kind, _Pack) or value.type == kind.vector:
        return value
    first = builder.insert_element(ir.Constant(kind.vector, None), value, _INT(0))
    return _shuffle(builder, first, [0] * kind.width)


def _address(context: Any, builder: Any, signature: Any, values: Any, kind: Any) -> Any:
    """Point at a flat position (the second argument) in a contiguous array (the first)."""
    array = context.make_array(signature.args[0])(context, builder, values[0])
    position = context.cast(builder, values[1], signature.args[1], types.intp)
    return builder.bitcast(builder.gep(array.data, [position]), kind.as_pointer())


@_intrinsic(prefer_literal=True)
def zeros(_: Any, width: Any) -> Any:
    """Return a pack of zeros. The width must be a constant power of two."""
    pack = _Pack(width.literal_value)
    return pack(width), lambda *_: ir.Constant(pack.vector, None)


@_intrinsic
def load(_: Any, array: Any, position: Any, like: Any) -> Any:
    """Read a pack as wide as `like` from a flat position."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values, like.vector)
        return builder.load(address, align=4)

    return like(array, position, like), build


@_intrinsic
def store(_: Any, array: Any, position: Any, pack: Any) -> Any:
    """Write a pack at a flat position."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values, pack.vector), 4)

    return types.void(array, position, pack), build


@_intrinsic
def prefetch(_: Any, array: Any, position: Any) -> Any:
    """Start to fetch a flat position from memory, without waiting for it."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values, ir.IntType(8))
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        builder.call(function, [address, _INT(0), _INT(3), _INT(1)])  # to read, keep near, data

    return types.void(array, position), build


@_intrinsic
def total(_: Any, pack: Any) -> Any:
    """Sum a pack by adding its two halves until one number is left."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = values[0]
        while half := vector.type.count // 2:
            halves = (_shuffle(builder, vector, range(at, at + half)) for at in (0, half))
            vector = builder.fadd(*halves)
        return builder.extract_element(vector, _INT(0))

    return types.float32(pack), build


@_intrinsic
def root(_: Any, pack: Any) -> Any:
    """Take the square root of each number of a pack, which every processor rounds alike."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(pack.vector, [pack.vector])
        name = f"llvm.sqrt.v{pack.width}f32"
        return builder.call(builder.module.declare_intrinsic(name, fnty=kind), values)

    return pack(pack), build


@_intrinsic
def clip(_: Any, x: Any, low: Any, high: Any) -> Any:
    """Keep a number, or each number of a pack, between two others."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = values[0]
        for beyond, value in zip("<>", values[1:], strict=True):
            limit = _spread(builder, value, x)
            result = builder.select(builder.fcmp_ordered(beyond, result, limit), limit, result)
        return result

    return x(x, types.float32, types.float32), build


def _define(operation: Any, instruction: str) -> None:
    def result(a: Any, b: Any) -> Any:
        kinds = {a, b} - {types.float32}
        return kinds.pop() if len(kinds) == 1 and _Pack in map(type, kinds) else None

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        packs = (_spread(builder, value, signature.return_type) for value in values)
        return getattr(builder, instruction)(*packs)

    type_callable(operation)(lambda _: result)
    for kinds in (_Pack, _Pack), (_Pack, types.float32), (types.float32, _Pack):
        lower_builtin(operation, *kinds)(build)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
