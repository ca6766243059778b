# SPDX-License-Identifier: LGPL-2.1-or-later
"""A picture as a PNG file, for a notebook to show."""

import struct
import zlib
from typing import Any

import numpy
from numpy.typing import NDArray


def _stretch(picture: NDArray[Any]) -> NDArray[numpy.uint8]:
    """Few cameras use all of 16 bits, so the darkest sample is black and the brightest white."""
    values = picture.astype("f8")
    finite = values[numpy.isfinite(values)]
    lowest, highest = (finite.min(), finite.max()) if finite.size else (0, 0)
    values = (values - lowest) * (255 / ((highest - lowest) or 1))
    return numpy.asarray(numpy.nan_to_num(values).clip(0, 255).round(), "u1")


def _chunk(name: bytes, data: bytes) -> bytes:
    checksum = zlib.crc32(name + data)
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", checksum)


def png(picture: NDArray[Any]) -> bytes:
    """The picture is gray, as (height, width), or RGB, as (height, width, 3)."""
    height, width = picture.shape[:2]
    levels = picture if picture.dtype == "uint8" else _stretch(picture)
    # Each row starts with a zero, which says that it is not predicted from another.
    rows = numpy.pad(levels.reshape(height, -1), [(0, 0), (1, 0)])
    colour_type = 2 if picture.ndim == 3 else 0
    header = struct.pack(">IIBBBBB", width, height, 8, colour_type, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n"
        + _chunk(b"IHDR", header)
        + _chunk(b"IDAT", zlib.compress(rows.tobytes(), 3))
        + _chunk(b"IEND", b"")
    )
