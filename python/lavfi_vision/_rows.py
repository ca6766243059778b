# SPDX-License-Identifier: LGPL-2.1-or-later
"""A measuring filter's CSV as a structured array."""

import functools
from typing import TypeAlias

import numpy
from numpy.typing import NDArray

from . import _core

Rows: TypeAlias = NDArray[numpy.void]


@functools.cache
def _dtype(kinds: bytes, header: bytes) -> numpy.dtype[numpy.void]:
    names = header.decode().split(",")
    return numpy.dtype([(n, f"{kind}8") for n, kind in zip(names, kinds.decode())])


def parse(csv: bytes) -> Rows:
    """A line before the header has the filter's letter for the type of each column."""
    kinds, header, body = csv.split(b"\n", 2)
    return numpy.frombuffer(
        _core.parse_rows(body, kinds.decode()), _dtype(kinds, header)
    )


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
