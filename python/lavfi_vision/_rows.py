# SPDX-License-Identifier: LGPL-2.1-or-later
"""A measuring filter's CSV as a structured array."""

import functools
from typing import TypeAlias

import numpy
from numpy.typing import NDArray

from . import _core

Rows: TypeAlias = NDArray[numpy.void]

# Columns that are never empty and hold whole numbers. All others are floats, with NaN for empty.
_WHOLE = {"frame", "id", "found", "area", "mass", "region", "merged"}
_WHOLE_IN_LISTS = _WHOLE | {"x1", "y1", "x2", "y2"}


@functools.cache
def _layout(header: bytes) -> tuple[numpy.dtype[numpy.void], str]:
    names = header.decode().split(",")
    whole = _WHOLE_IN_LISTS if "id" in names else _WHOLE
    kinds = "".join("i" if name in whole else "f" for name in names)
    return numpy.dtype([(n, f"{kind}8") for n, kind in zip(names, kinds)]), kinds


def parse(csv: bytes) -> Rows:
    header, _, body = csv.partition(b"\n")
    dtype, kinds = _layout(header)
    return numpy.frombuffer(_core.parse_rows(body, kinds), dtype)


class Table:
    """Rows that come a few at a time, and take no more room than they need."""

    def __init__(self) -> None:
        self._dtype: numpy.dtype[numpy.void] | None = None
        self._cells = bytearray()

    def add(self, csv: bytes) -> None:
        if csv:
            rows = parse(csv)
            self._dtype = rows.dtype
            self._cells += rows.data

    def rows(self) -> Rows | None:
        """None if not even a header has come."""
        if self._dtype is None:
            return None
        return numpy.frombuffer(self._cells, self._dtype)
