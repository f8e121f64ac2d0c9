"""A vector of float32 for kernels. LLVM lowers it to whatever SIMD the processor has."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 8

Lanes = Any
"""A vector, in annotations. It supports `+`, `*` and `/` with another."""

_INT = ir.IntType(32)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTS = ir.VectorType(_INT, LANES)
_LANE_NUMBERS = _INTS(list(range(LANES)))
_ZEROS = _FLOATS([0.0] * LANES)


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="Lanes")


_lanes = LanesType()
register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _define_operator(symbol: Callable[[Any, Any], Any], instruction: str) -> None:
    type_callable(symbol)(lambda _: lambda a, b: _lanes if a == b == _lanes else None)
    lower_builtin(symbol, LanesType, LanesType)(
        lambda context, builder, signature, operands: getattr(builder, instruction)(
            *operands, flags=["contract"]
        )
    )


_define_operator(operator.add, "fadd")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")


def _repeat(builder: Any, value: Any) -> Any:
    vector = builder.insert_element(ir.VectorType(value.type, LANES)(None), value, _INT(0))
    return builder.shuffle_vector(vector, vector, _INTS(None))


def _address(context: Any, builder: Any, kind: Any, array: Any, start: Any) -> Any:
    first = builder.gep(context.make_array(kind)(context, builder, array).data, [start])
    vector = _FLOATS if kind.dtype == types.float32 else _INTS
    return builder.bitcast(first, vector.as_pointer())


def _butterfly(builder: Any, sums: Any) -> tuple[Any, Any]:
    """The total in every lane, and each lane's sum of those before it in bit-reversed order."""
    before, half = None, LANES // 2
    while half:
        partners = builder.shuffle_vector(sums, sums, _INTS([n ^ half for n in range(LANES)]))
        is_second = ir.VectorType(ir.IntType(1), LANES)([n & half > 0 for n in range(LANES)])
        earlier = builder.select(is_second, partners, _ZEROS)
        before = earlier if before is None else builder.fadd(before, earlier)
        sums = builder.fadd(sums, partners)
        half //= 2
    return sums, before


def _define_spread(typing: Any, value: Any) -> Any:
    return _lanes(types.float32), lambda context, builder, _, args: _repeat(builder, args[0])


def _define_lane_numbers(typing: Any) -> Any:
    return _lanes(), lambda *_: _FLOATS([float(lane) for lane in range(LANES)])


def _define_load(typing: Any, array: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = builder.load(_address(context, builder, array, *args), align=4)
        return vector if array.dtype == types.float32 else builder.sitofp(vector, _FLOATS)

    if array.is_c_contig and array.dtype in (types.float32, types.int32):
        return _lanes(array, types.intp), emit
    return None


def _define_store(typing: Any, array: Any, start: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, array, *args[:2]), align=4)

    if array.is_c_contig and array.dtype == types.float32:
        return types.void(array, types.intp, _lanes), emit
    return None


def _define_prefetch(typing: Any, array: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.bitcast(_address(context, builder, array, *args), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, into_nearest_cache, as_data = _INT(0), _INT(3), _INT(1)
        builder.call(function, [address, for_reading, into_nearest_cache, as_data])

    return types.void(array, types.intp), emit


def _define_with_lane(typing: Any, vector: Any, lane: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        chosen = builder.icmp_signed("==", _LANE_NUMBERS, _repeat(builder, args[1]))
        return builder.select(chosen, _repeat(builder, args[2]), args[0])

    return _lanes(_lanes, types.int32, types.float32), emit


def _define_lane_total(typing: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.extract_element(_butterfly(builder, args[0])[0], _INT(0))

    return types.float32(_lanes), emit


def _define_sums_before(typing: Any, vector: Any) -> Any:
    return _lanes(_lanes), lambda context, builder, _, args: _butterfly(builder, args[0])[1]


def _define_lanes_above(typing: Any, vector: Any, limit: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        above = builder.fcmp_ordered(">", args[0], args[1])
        return builder.zext(builder.bitcast(above, ir.IntType(LANES)), cgutils.intp_t)

    return types.intp(_lanes, _lanes), emit


spread: Callable[[Any], Lanes] = intrinsic(_define_spread)
"""The same value in every lane."""
lane_numbers: Callable[[], Lanes] = intrinsic(_define_lane_numbers)
"""0, 1, 2 and so on."""
load: Callable[[Any, int], Lanes] = intrinsic(_define_load)
"""`array[start : start + LANES]`, from float32 or int32."""
store: Callable[[Any, int, Lanes], None] = intrinsic(_define_store)
"""Write to `array[start : start + LANES]`."""
prefetch: Callable[[Any, int], None] = intrinsic(_define_prefetch)
"""Start fetching `array[start]` into the cache."""
with_lane: Callable[[Lanes, int, Any], Lanes] = intrinsic(_define_with_lane)
"""A copy with one lane replaced. A lane number out of range replaces nothing."""
lane_total: Callable[[Lanes], Any] = intrinsic(_define_lane_total)
"""The sum of the lanes."""
sums_before: Callable[[Lanes], Lanes] = intrinsic(_define_sums_before)
"""In each lane, the sum of the lanes before it, in a fixed order that suits `lane_total`."""
lanes_above: Callable[[Lanes, Lanes], int] = intrinsic(_define_lanes_above)
"""A bit mask of the lanes in which the first vector is greater than the second."""
