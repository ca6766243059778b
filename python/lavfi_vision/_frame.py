# SPDX-License-Identifier: LGPL-2.1-or-later
"""What comes out of a graph: a picture for DLPack, and the objects that were measured."""

from __future__ import annotations

import functools
from typing import Any, NamedTuple, NoReturn

import numpy
from numpy.typing import DTypeLike, NDArray

from . import _arrays, _core, _preview, _rows
from ._errors import Error
from ._gpu import DEFAULT_STREAM, NO_STREAM, Gpu, Loan


class _Component(NamedTuple):
    address: int
    height: int
    width: int
    pitch: int
    step: int
    depth: int
    shift: int


class Axes(NamedTuple):
    """How a colour picture is shown, so that it has the shape of the array that it came from."""

    is_channels_first: bool = False
    hides_padding: bool = False


class _Memory:
    """A frame's samples, and their copy on the host once that is asked for."""

    def __init__(
        self, frame: _core.Frame, gpu: Gpu | None, is_decoded: bool, axes: Axes
    ) -> None:
        self.frame, self.gpu, self._is_decoded = frame, gpu, is_decoded
        self.axes = axes

    @property
    def is_flipped(self) -> bool:
        """Its rows lie from the bottom up, and PyTorch takes no negative strides."""
        components = _core.describe_frame(self.frame)[2]
        return any(_Component(*each).pitch < 0 for each in components)

    @functools.cached_property
    def on_host(self) -> _core.Frame:
        # A decoder may predict later frames from this one, and PyTorch knows no read-only.
        is_in_use = self._is_decoded and _core.frame_is_shared(self.frame)
        if self.gpu or is_in_use or self.is_flipped:
            return _core.copy_frame_to_host(self.frame)
        return self.frame


def _locate(
    frame: _core.Frame, index: int | None, hides_padding: bool
) -> tuple[_Component, int, int]:
    """The first sample of a component or of the whole picture, the channels, and the flags."""
    name, flags, fields = _core.describe_frame(frame)
    components = [_Component(*each) for each in fields]
    first = components[index or 0]
    size = (first.depth + 7) // 8
    is_colour = index is None and bool(flags & _core.AV_PIX_FMT_FLAG_RGB)
    unfit = _core.AV_PIX_FMT_FLAG_PAL | _core.AV_PIX_FMT_FLAG_BAYER
    if is_colour and flags & _core.AV_PIX_FMT_FLAG_PLANAR:
        raise BufferError(f"{name} has three planes. Take frame.components.")
    if (
        flags & unfit
        or first.depth < 8
        or any(c.depth != first.depth or c.shift != first.shift for c in components)
    ):
        raise BufferError(
            f"No array holds {name}. Add a conversion, as in format=rgb24."
        )
    if not is_colour:
        return first, 1, flags
    # Padding may come before the first component.
    padding = size * (name.startswith("0") and not hides_padding)
    start = min(c.address for c in components) - padding
    channels = len(components) if hides_padding else first.step // size
    return first._replace(address=start), channels, flags


class Picture:
    """Samples for `numpy.from_dlpack`, `torch.from_dlpack` and their like, without a copy."""

    def __init__(self, memory: _Memory, on_gpu: bool, index: int | None = None) -> None:
        self._memory, self._on_gpu, self._index = memory, on_gpu, index

    def __dlpack_device__(self) -> tuple[int, int]:
        gpu = self._memory.gpu
        return (_arrays.CUDA, gpu.index) if gpu and self._on_gpu else (_arrays.CPU, 0)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        own = self.__dlpack_device__()
        device = (int(dl_device[0]), dl_device[1]) if dl_device else own
        gpu = self._memory.gpu if device[0] == _arrays.CUDA else None
        if device not in (own, (_arrays.CPU, 0)) or (copy and gpu):
            raise BufferError("A picture can be copied only to the CPU.")
        if copy is False and device != own:
            raise BufferError("The picture is on a GPU, and would have to be copied.")
        if copy is False and self._memory.is_flipped:
            raise BufferError("The picture is flipped, and would have to be copied.")

        frame = self._memory.frame if gpu else self._memory.on_host
        if copy:
            frame = _core.copy_frame_to_host(frame)
        first, channels, flags = _locate(
            frame, self._index, self._memory.axes.hides_padding
        )
        size = (first.depth + 7) // 8
        shape = first.height, first.width, channels
        strides = first.pitch // size, first.step // size, 1
        if channels > 1 and self._memory.axes.is_channels_first:
            shape, strides = (channels, *shape[:2]), (1, *strides[:2])
        kind = "float" if flags & _core.AV_PIX_FMT_FLAG_FLOAT else "uint"
        owner: object = frame
        stream = stream or DEFAULT_STREAM
        if gpu and stream not in (gpu.stream, NO_STREAM):
            owner = Loan(frame, gpu, stream)
        capsule = _core.make_tensor(
            owner,
            first.address,
            device,
            _arrays.TYPES.index(kind),
            8 * size,
            shape,
            strides,
            _core.frame_is_shared(frame),
            bool(max_version and max_version[0] >= 1),
        )
        if size > 1 and _arrays.is_swapped(flags):
            native: NDArray[Any] = numpy.from_dlpack(_Capsule(capsule)).byteswap()
            return native.__dlpack__()
        return capsule

    def __array__(
        self, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[Any]:
        """For `numpy.asarray`, which copies from a GPU."""
        array = numpy.from_dlpack(Picture(self._memory, False, self._index))
        return array.astype(dtype or array.dtype, copy=bool(copy))

    def _repr_png_(self) -> bytes:
        """A notebook shows this."""
        name, flags, components = _core.describe_frame(self._memory.frame)
        is_indexed = flags & _core.AV_PIX_FMT_FLAG_PAL
        depth = (_core.describe_format(name) or (0, 0, 0))[2]
        is_gray = len(components) < 3 and depth >= 8 and not is_indexed
        if self._index is not None or is_gray:
            return _preview.png(numpy.asarray(self))
        rgb = _core.convert_frame(
            self._memory.on_host, "rgb48" if depth > 8 else "rgb24"
        )
        return _preview.png(
            numpy.asarray(Picture(_Memory(rgb, None, False, Axes()), False))
        )

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "A frame cannot be pickled. Take numpy.array(frame) and frame.objects, which can."
        )


class _Capsule:
    """Hands NumPy a capsule of host memory that is already made."""

    def __init__(self, capsule: object) -> None:
        self._capsule = capsule

    def __dlpack_device__(self) -> tuple[int, int]:
        return _arrays.CPU, 0

    def __dlpack__(self, **_: Any) -> Any:
        return self._capsule


class Frame(Picture):
    """As an array, it is (height, width) for gray and the luma of YUV, and has a third
    axis for RGB, whose channels are in the order of `pix_fmt`. That axis comes first if
    it did in the array that the frame was made from."""

    def __init__(
        self,
        frame: _core.Frame,
        time: float,
        gpu: Gpu | None,
        on_gpu: bool,
        is_decoded: bool,
        axes: Axes,
    ) -> None:
        super().__init__(_Memory(frame, gpu, is_decoded, axes), on_gpu)
        self.time = time
        """In seconds; NaN if it is not known."""

    @functools.cached_property
    def objects(self) -> _rows.Rows:
        """This frame's rows of the graph's last measuring filter, with the CSV's columns."""
        table = _core.frame_rows(self._memory.frame)
        if not table:
            raise Error("No filter such as centroid or blobs has measured this frame.")
        return _rows.view(table)

    @functools.cached_property
    def outlines(self) -> list[NDArray[numpy.int64]]:
        """For each of `objects`, the x and y of its outline as an array of (points, 2)."""
        traced = _core.frame_outlines(self._memory.frame)
        rows = self.objects
        ids = rows["id"].tolist() if "id" in (rows.dtype.names or ()) else None
        if traced is None or ids != [number for number, _ in traced]:
            raise Error(
                "For outlines, the graph's last measurement must be blobs=outline=1."
            )
        # The filter follow moves the record, but not the rows.
        corners = rows[["x1", "y1"]].tolist()
        return [
            numpy.frombuffer(points, "i8").reshape(-1, 2) + corner
            for (_, points), corner in zip(traced, corners)
        ]

    @property
    def pix_fmt(self) -> str:
        return _core.describe_frame(self._memory.frame)[0]

    @property
    def components(self) -> tuple[Picture, ...]:
        """Y, U and V, or R, G and B, and then alpha: each as (height, width)."""
        count = len(_core.describe_frame(self._memory.frame)[2])
        return tuple(Picture(self._memory, self._on_gpu, i) for i in range(count))

    def __repr__(self) -> str:
        name, _, components = _core.describe_frame(self._memory.frame)
        first = _Component(*components[0])
        return f"<Frame {first.width}x{first.height} {name} at {self.time:g} s>"
