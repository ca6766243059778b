# SPDX-License-Identifier: LGPL-2.1-or-later
"""A measuring filter's table of numbers as a structured array. doc/records.md has its layout."""

import functools
from typing import TypeAlias

import numpy
from numpy.typing import NDArray

from ._errors import Error

Rows: TypeAlias = NDArray[numpy.void]
_UUID_SIZE, _CELL_SIZE = 16, 8


@functools.cache
def _dtype(columns: bytes) -> numpy.dtype[numpy.void]:
    return numpy.dtype([tuple(each.split(":")) for each in columns.decode().split(",")])


def view(table: bytes | bytearray) -> Rows:
    """The rows of a table, without a copy."""
    end = table.index(0, _UUID_SIZE)
    first_cell = end + _CELL_SIZE - end % _CELL_SIZE
    columns = _dtype(bytes(table[_UUID_SIZE:end]))
    return numpy.frombuffer(table, columns, offset=first_cell)


class Table:
    """Rows that come a few at a time, and take no more room than they need."""

    def __init__(self) -> None:
        self._dtype: numpy.dtype[numpy.void] | None = None
        self._cells = bytearray()

    def add(self, table: bytes) -> None:
        if not table:
            return
        rows = view(table)
        if self._dtype is not None and rows.dtype != self._dtype:
            raise Error("The frames have rows with different columns.")
        self._dtype = rows.dtype
        self._cells += rows.data

    def rows(self) -> Rows | None:
        """None if not even a header has come."""
        if self._dtype is None:
            return None
        return numpy.frombuffer(self._cells, self._dtype)
