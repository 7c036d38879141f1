"""Add up rows of several tables in whole numbers, so that many classes cost little more than a few."""

import struct
from collections.abc import Sequence
from functools import lru_cache

from router.classifier.model import ZERO

# A 16-bit lane holds the sum of this many bytes.
_LANE_CAPACITY = 256


@lru_cache(maxsize=16)
def _every_other_lane(pairs: int) -> int:
    return int.from_bytes(b"\xff\xff\x00\x00" * pairs, "little")


def weighted_sum(parts: Sequence[tuple[float, Sequence[int]]], classes: int) -> list[float]:
    """Each class's total, for parts that are a positive step and some values of a `Table.rows`.

    The even and the odd lanes are pulled apart, which leaves each 32 bits: room to multiply by the step.
    """
    most = sum([step * len(rows) for step, rows in parts]) * 255
    if not most:
        return [0.0] * classes
    unit, pairs = most / (2**32 - 1), (classes + 1) // 2
    mask, even, odd, zero = _every_other_lane(pairs), 0, 0, 0
    for step, rows in parts:
        times = int(step / unit)
        zero += ZERO * len(rows) * times
        for start in range(0, len(rows), _LANE_CAPACITY):
            total = sum(rows[start : start + _LANE_CAPACITY])
            even += (total & mask) * times
            odd += (total >> 16 & mask) * times
    sums = [0] * (2 * pairs)
    sums[::2], sums[1::2] = (struct.unpack(f"<{pairs}I", half.to_bytes(4 * pairs, "little")) for half in (even, odd))
    return [(total - zero) * unit for total in sums[:classes]]
