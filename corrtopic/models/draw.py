"""The Gibbs draw that every sampler shares.

Most tokens keep their topic, so counts are left alone until one moves. The sampler weighs the
other topics from the counts as they stand, a vector at a time, and passes the weight of staying,
with the token's own count taken off, separately:

    sums = spread(0)
    for start in range(0, len(running), LANES):
        weights = load(word_counts, start) * load(factors, start)
        sums = add_weights(running, start, sums, weights, current)
    topic = draw(running, sums, stay_weight, current, random_bits[token])

Topics are padded to `padded(n_topics)`, and padding must weigh zero.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import DTypeLike, NDArray

from corrtopic.arrays import Floats
from corrtopic.models.compiled import inlined
from corrtopic.models.lanes import (
    LANES,
    Lanes,
    lane_total,
    lanes_above,
    load,
    spread,
    store,
    sums_before,
    with_lane,
)

CACHE_LINE = 64


def padded(n_topics: int) -> int:
    """The number of topics, rounded up to whole vectors."""
    return -(-n_topics // LANES) * LANES


def aligned_zeros(shape: int | tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    memory = np.zeros(size + CACHE_LINE, dtype=np.uint8)
    skip = -memory.ctypes.data % CACHE_LINE
    return memory[skip : skip + size].view(dtype).reshape(shape)


def random_bits(seed: tuple[int, ...], n_sweeps: int, n_tokens: int) -> NDArray[np.uint32]:
    """32 random bits for each token of each sweep. In bulk they cost under a nanosecond."""
    size = n_sweeps * n_tokens
    raw = np.random.SFC64(seed).random_raw(-(-size // 2))
    return raw.view(np.uint32)[:size].reshape(n_sweeps, n_tokens)


@inlined
def add_weights(running: Floats, start: int, sums: Lanes, weights: Lanes, current: Any) -> Lanes:
    """Add a vector of weights, without the current topic's, to each lane's running sum."""
    sums = sums + with_lane(weights, current - start, 0.0)
    store(running, start, sums)
    return sums


@inlined
def draw(running: Floats, sums: Lanes, stay_weight: Any, current: int, bits: Any) -> int:
    """Pick a topic in proportion to its weight. An infinite `stay_weight` always stays."""
    uniform = np.float32(bits) * np.float32(2.0**-32)
    target = uniform * lane_total(sums) - (np.float32(1) - uniform) * stay_weight
    if not target >= 0:
        return current
    before, targets = sums_before(sums), spread(target)
    started = ~lanes_above(before, targets)
    candidates = started & lanes_above(before + sums, targets)
    if candidates == 0:  # Rounding left a gap between two lanes, about once in ten million.
        return current
    lane = trailing_zeros(candidates)
    topic: int = lane
    for start in range(0, len(running) - LANES, LANES):
        passed = ~lanes_above(before + load(running, start), targets)
        topic += (passed >> lane & 1) * LANES
    return topic
