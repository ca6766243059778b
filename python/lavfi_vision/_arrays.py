# SPDX-License-Identifier: LGPL-2.1-or-later
"""An array as a picture: where it lies, and its pixel format."""

import functools
import math
import sys
from typing import Any, NamedTuple

import numpy

from . import _core, _inputs

# DLPack's numbers for devices, and its names for types.
CPU, CUDA = 1, 2
_ON_GPU = {
    CPU: False,
    CUDA: True,
    3: False,  # pinned memory
    13: True,  # managed memory
}
TYPES = ("int", "uint", "float", "handle", "bfloat", "complex", "bool")

_FORMATS = {
    "uint8": {1: "gray", 3: "rgb24", 4: "rgba"},
    "uint16": {1: "gray16", 3: "rgb48", 4: "rgba64"},
    "float32": {1: "grayf32"},
}

_PLANAR_FORMATS = {"uint8": "gbrp", "uint16": "gbrp16"}

_MAX_SIDE = 1 << 27  # below it, the bytes of a contiguous row fit an int
_PART_SAMPLES = 64 << 20
_PART_PICTURES = 96  # FFmpeg warns if 100 frames wait


class Layout(NamedTuple):
    """What all arrays of one graph have in common."""

    pix_fmt: str
    width: int
    height: int
    gpu: int | None
    is_channels_first: bool = False

    def __str__(self) -> str:
        place = "the CPU" if self.gpu is None else f"cuda:{self.gpu}"
        return f"{self.width}x{self.height} {self.pix_fmt} on {place}"


class View(NamedTuple):
    owner: object
    address: int
    pitch: int
    plane_step: int  # the bytes from red to green, if those lie in planes
    layout: Layout
    pictures: int  # how many, which is 1 but for a stack
    step: int  # the bytes from each picture to the next


def gpu_of(array: Any) -> int | None:
    kind, index = array.__dlpack_device__()
    if kind not in _ON_GPU:
        raise ValueError(
            f"device: the array is on {kind!r}, not on the CPU or an NVIDIA GPU."
        )
    return int(index) if _ON_GPU[kind] else None


def part_length(stack: Any) -> int:
    """The pictures that go into a graph at once. Such a part may have to be copied."""
    samples = max(int(math.prod(stack.shape[1:])), 1)
    return min(max(_PART_SAMPLES // samples, 1), _PART_PICTURES)


def _check_format(pix_fmt: str, dtype: str, size: int, channels: int) -> None:
    flags, pixel_bits, depth = _core.describe_format(pix_fmt) or (0, 0, 0)
    unfit = _core.AV_PIX_FMT_FLAG_PLANAR | _core.AV_PIX_FMT_FLAG_PAL
    if not depth or flags & unfit:
        raise ValueError(
            f"pix_fmt: '{pix_fmt}' is not a pixel format that fits in one array."
        )
    is_float = bool(flags & _core.AV_PIX_FMT_FLAG_FLOAT)
    held = (dtype == "float32", size, 8 * size * channels)
    if (is_float, (depth + 7) // 8, pixel_bits) != held:
        raise ValueError(
            f"pix_fmt: {pix_fmt} does not fit an array with {channels} {dtype} for each pixel."
        )


@functools.lru_cache(maxsize=64)
def _arrange(
    dtype: str,
    shape: tuple[int, ...],
    strides: tuple[int, ...] | None,
    gpu: int | None,
    pix_fmt: str | None,
) -> tuple[Layout, int, int, int] | None:
    """The layout, and the bytes from row to row, from plane to plane and of a sample;
    or None if the filters cannot read memory with such strides, which count samples."""
    steps = strides or tuple(math.prod(shape[i + 1 :]) for i in range(len(shape)))
    is_channels_first = len(shape) == 3 and shape[0] == 3 and shape[2] not in (1, 3, 4)
    axes = (1, 2, 0) if is_channels_first else range(len(shape))
    sides, steps = [shape[i] for i in axes], tuple(steps[i] for i in axes)
    height, width, channels = (*sides, 1)[:3] if len(shape) in (2, 3) else (0, 0, 0)
    if not height or not width or channels not in _FORMATS[dtype]:
        colour = (
            ". A colour picture must have integers, such as uint8."
            if dtype == "float32"
            else ", (height, width, 3 or 4) or (3, height, width)."
        )
        raise ValueError(f"shape: {shape} of {dtype} is not (height, width){colour}")

    down, across, between = (*steps, 1)[:3]
    is_planar = channels == 3 and across == 1 and between != 1
    row = width if is_planar else width * channels
    size = numpy.dtype(dtype).itemsize
    pitch = size * (down if height > 1 else row)
    is_packed = (width == 1 or across == channels) and (channels == 1 or between == 1)
    if not (is_packed or is_planar) or not size * row <= abs(pitch) < 2**31:
        return None
    if pix_fmt:
        _check_format(pix_fmt, dtype, size, channels)
    name = pix_fmt or _FORMATS[dtype][channels]
    layout = Layout(name, width, height, gpu, is_channels_first)
    if not is_planar:
        return layout, pitch, 0, size
    if name != _FORMATS[dtype][3]:
        raise ValueError(
            f"pix_fmt: planes are taken as red, green and blue, not as {name}"
        )
    return layout._replace(pix_fmt=_PLANAR_FORMATS[dtype]), pitch, size * between, size


def adapters(layout: Layout, runs_on_gpu: bool) -> list[str]:
    """The filters that bring such arrays to where a graph runs, in a format that it takes."""
    flags, pixel_bits, depth = _core.describe_format(layout.pix_fmt) or (0, 0, 0)
    is_planar = bool(flags & _core.AV_PIX_FMT_FLAG_PLANAR)
    is_colour = flags & _core.AV_PIX_FMT_FLAG_RGB and pixel_bits > depth
    if not runs_on_gpu:
        packing = [f"convert={'rgb24' if depth == 8 else 'rgb48'}"] * is_planar
        return ["download_cuda"] * (layout.gpu is not None) + packing
    upload = ["upload_cuda"] * (layout.gpu is None)
    if not is_colour or pixel_bits == 32 or (is_planar and depth > 8):
        return upload
    if depth > 8:
        return [*upload, f"convert_cuda={'gbrap16' if pixel_bits == 64 else 'gbrp16'}"]
    if upload and not is_planar and not layout.is_channels_first:
        return upload  # which gives bgr0
    return [*upload, f"convert_cuda={'bgr0' if layout.pix_fmt == 'bgr24' else 'rgb0'}"]


def _locate(
    array: Any, gpu: int | None, stream: int
) -> tuple[object, int, str, tuple[int, ...], tuple[int, ...] | None]:
    """The owner of an array's memory, its address, dtype, shape, and strides in samples."""
    if not isinstance(array, numpy.ndarray):
        owner = array.__dlpack__(stream=None if gpu is None else stream)
        address, code, bits, shape, strides = _core.read_tensor(owner)
        dtype = f"{TYPES[code] if code < len(TYPES) else 'float'}{bits}"
        return owner, address, dtype, shape, strides
    # Its DLPack has neither other byte orders nor, before 2.1, read-only memory.
    if not array.dtype.isnative or not array.flags.aligned:
        array = array.astype(array.dtype.newbyteorder("="))
    address = array.__array_interface__["data"][0]
    steps = tuple(step // max(array.itemsize, 1) for step in array.strides)
    return array, address, array.dtype.name, array.shape, steps


def view(picture: Any, stream: int, pix_fmt: str | None, is_stack: bool) -> View:
    """It copies only what the filters cannot read in place. On a GPU, the stream is made
    to wait until the array has been written."""
    array = _inputs.load(picture)
    gpu = gpu_of(array)
    owner, address, dtype, shape, strides = _locate(array, gpu, stream)
    if 0 in shape or not shape:
        raise ValueError(f"shape: an array of shape {shape} has no pixels.")
    if dtype not in _FORMATS:
        array = _inputs.convert(_inputs.with_methods(array, gpu), dtype)
        return view(array, stream, pix_fmt, is_stack)
    count, step = 1, 0
    if is_stack:
        count, step = shape[0], strides[0] if strides else math.prod(shape[1:])
        shape, strides = shape[1:], strides and strides[1:]
    arranged = _arrange(dtype, shape, strides, gpu, pix_fmt)
    if not arranged:
        if max(shape) >= _MAX_SIDE:
            raise ValueError(f"shape: {shape} is too large for one picture.")
        array = _inputs.make_contiguous(_inputs.with_methods(array, gpu))
        return view(array, stream, pix_fmt, is_stack)
    layout, pitch, plane_step, size = arranged
    if address % size:
        raise ValueError(f"The array does not start at a multiple of {size} bytes.")
    return View(owner, address, pitch, plane_step, layout, count, size * step)


def is_swapped(flags: int) -> bool:
    return bool(flags & _core.AV_PIX_FMT_FLAG_BE) != (sys.byteorder == "big")
