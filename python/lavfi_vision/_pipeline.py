# SPDX-License-Identifier: LGPL-2.1-or-later
"""One graph of libavfilter, with a file or arrays as its source."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeVar

from . import _arrays, _core, _twins
from ._errors import LOGGER, Error, report
from ._frame import Axes, Frame
from ._gpu import DEFAULT_STREAM, Gpu, parse_device

_Result = TypeVar("_Result")
_BATCH_SECONDS = 0.1  # between looks at signals, and reports of progress


def escape(text: str) -> str:
    """For one level of FFmpeg's parsing."""
    return re.sub(r"[][\\',;:=\s]", r"\\\g<0>", text)


def _describe(layouts: list[_arrays.Layout]) -> str:
    return " and ".join(map(str, layouts))


class Pipeline:
    def __init__(self, text: str) -> None:
        self._text = text
        self._gpu: Gpu | None = None
        self._shows_gpu = self._is_decoding = False
        self._axes = Axes()
        self._names = self._parse()
        _twins.check(self._names)
        self._measures = [
            i
            for i, name in enumerate(self._names)
            if _core.filter_has_option(name, "attach_table")
        ]

    def _parse(self) -> list[str]:
        self._graph = _core.new_graph()
        try:
            return self._call(_core.parse_graph, os.fsencode(self._text))
        except Error:
            # Of a misspelt filter, FFmpeg says only that its first value has no option.
            _twins.check(re.findall(r"(?:^|[,;\]])\s*(\w+)=", self._text))
            raise

    def _call(self, function: Callable[..., _Result], *arguments: Any) -> _Result:
        try:
            result = function(self._graph, *arguments)
        except _core.Failure as failure:
            report(_core.take_messages(self._graph), str(failure))
            raise
        if messages := _core.take_messages(self._graph):
            report(messages)
        return result

    def _place(self, on_gpu: bool) -> list[str]:
        names = _twins.place(self._names, on_gpu)
        for i, name in enumerate(names):
            # A cell that is run again means to write its files again.
            defaults = {"stats_mode": b"new"} if i in self._measures else {}
            if i in self._measures[-1:]:
                defaults["attach_table"] = b"1"
                # Without labels, no filter can read the marks of the last one.
                if i == len(names) - 1 and "[" not in self._text:
                    defaults["rows_only"] = b"1"
            self._call(_core.change_filter, i, name, defaults)
        return names

    def require_measurement(self) -> None:
        if not self._measures:
            raise Error(
                "The graph measures nothing. Add a filter such as centroid or blobs."
            )

    def pull(self) -> Frame | None:
        """None at the end, or until there is another array."""
        pulled = self._call(_core.pull_frame)
        if not pulled:
            return None
        frame, time, is_on_gpu = pulled
        if is_on_gpu and not self._gpu:
            raise Error("The graph ends on a GPU. Say device='cuda', or download_cuda.")
        gpu = self._gpu if is_on_gpu else None
        return Frame(frame, time, gpu, self._shows_gpu, self._is_decoding, self._axes)

    def pull_rows(self, add: Callable[[bytes, int, float], None]) -> None:
        """Hands over the table, number and end time of all frames to be had, in batches."""
        has_more = True
        while has_more:
            table, count, end, has_more, failure = _core.pull_rows(
                self._graph, _BATCH_SECONDS
            )
            add(table, count, end)
            report(_core.take_messages(self._graph), failure)

    def close(self) -> None:
        self._call(_core.close_graph)


class FilePipeline(Pipeline):
    def open(
        self,
        path: bytes,
        device: object,
        options: Mapping[str, object],
        seeks_gpu: bool,
    ) -> None:
        texts = {"filename": path}
        for name, value in options.items():
            if not _core.filter_has_option("decode_cuda", name):
                raise TypeError(f"decode has no option '{name}'")
            if isinstance(value, Mapping):
                value = ":".join(f"{k}={escape(str(v))}" for k, v in value.items())
            texts[name] = os.fsencode(str(value))
        self._shows_gpu = self._is_decoding = True
        if device is None and seeks_gpu and _twins.run_anywhere(self._names):
            try:
                return self._build(texts, 0)
            except Error as error:
                # No CUDA frame holds some formats. A pipe or a stream cannot be read again.
                is_rereadable = os.path.isfile(path) or b"%" in os.path.basename(path)
                if self._gpu and not is_rereadable:
                    raise
                LOGGER.info("The software twins are used. %s", error)
                self._parse()
        self._build(texts, None if device is None else parse_device(device))

    def _build(self, options: dict[str, bytes], index: int | None) -> None:
        self._gpu = None if index is None else Gpu(index)
        self._place(bool(self._gpu))
        source = "decode_cuda" if self._gpu else "decode"
        handle = self._gpu.handle if self._gpu else None
        self._call(_core.build_graph, [(source, options, "", False)], handle, True)


class ArrayPipeline(Pipeline):
    """It is built for the first arrays that it is given, one for each of its inputs."""

    def __init__(
        self,
        text: str,
        device: object = None,
        pix_fmt: str | None = None,
        rate: float | Fraction = 1,
        stream: int | None = None,
    ) -> None:
        super().__init__(text)
        if not 1e-6 <= rate <= 1e9:
            raise ValueError(f"rate: {rate} is not from 1e-6 to 1e9 frames a second")
        if stream is not None and stream < 0:
            raise ValueError(f"stream: {stream} is not the handle of a CUDA stream")
        self._follows_arrays = device is None
        self._index = None if device is None else parse_device(device)
        self._pix_fmt, self._rate = pix_fmt, float(rate)
        self._stream = stream or DEFAULT_STREAM
        self._waits = stream is None
        self._layouts: list[_arrays.Layout] = []
        self._copies: list[bool] = []
        self._is_built = False
        self._count = 0
        self.takes_stacks = _twins.take_batches(self._names)

    @property
    def remembers_frames(self) -> bool:
        """Whether the pictures so far would change the result of the next."""
        return self._count > 0 and _twins.have_memory(self._names, self._text)

    def _choose_gpu(self, layouts: list[_arrays.Layout]) -> bool:
        """Opens the GPU that is needed, if any. Returns whether the filters run on it."""
        index = layouts[0].gpu if self._follows_arrays else self._index
        used = {index, *(layout.gpu for layout in layouts)} - {None}
        if len(used) > 1:
            place = "the CPU" if index is None else f"cuda:{index}"
            raise ValueError(
                f"device: the graph is for {place}, but the input is {_describe(layouts)}."
            )
        gpu = next(iter(used), None)
        self._gpu = None if gpu is None else Gpu(gpu, self._stream)
        return index is not None

    def _source_options(self, layout: _arrays.Layout) -> dict[str, bytes]:
        options = {
            "video_size": f"{layout.width}x{layout.height}",
            "pix_fmt": layout.pix_fmt,
            "time_base": f"1/{self._rate!r}",
            "frame_rate": repr(self._rate),
        }
        return {name: value.encode() for name, value in options.items()}

    def _build(self, layouts: list[_arrays.Layout]) -> None:
        runs_on_gpu = self._choose_gpu(layouts)
        names = self._place(runs_on_gpu)
        chains = [_arrays.adapters(layout, runs_on_gpu) for layout in layouts]
        borrows = _twins.take_borrowed_memory(names)
        # An adapter makes a copy already.
        self._copies = [not chain and not borrows for chain in chains]
        first = layouts[0]
        is_padded = any(name.endswith("0") for name in chains[0])
        self._axes = Axes(first.is_channels_first, is_padded or first.is_channels_first)
        self._shows_gpu = first.gpu is not None
        self._layouts = layouts
        sources = [
            (
                "buffer",
                self._source_options(layout),
                ",".join(chain),
                layout.gpu is not None,
            )
            for layout, chain in zip(layouts, chains)
        ]
        has_floats = any("f32" in layout.pix_fmt for layout in layouts)
        try:
            self._call(
                _core.build_graph,
                sources,
                self._gpu.handle if self._gpu else None,
                # FFmpeg would take floats to run from 0 to 1, and clip them in silence.
                not has_floats or "format" in names,
            )
        except Error as error:
            self._parse()  # for another array
            raise Error(f"{error}\nThe input is {_describe(layouts)}.") from None
        self._is_built = True

    def push(self, arrays: Sequence[Any], is_stack: bool = False) -> None:
        """Takes a picture, or a stack of them, for each input. pix_fmt is of the first."""
        views = [
            _arrays.view(array, self._stream, None if i else self._pix_fmt, is_stack)
            for i, array in enumerate(arrays)
        ]
        layouts = [view.layout for view in views]
        if not self._is_built:
            self._build(layouts)
        elif layouts != self._layouts:
            raise ValueError(
                f"The input is {_describe(layouts)}, but the first was "
                f"{_describe(self._layouts)}. Make another graph."
            )
        for i, view in enumerate(views):
            assert view.pictures == views[0].pictures
            # Kernels take rows from the top down.
            is_flipped_on_gpu = view.layout.gpu is not None and view.pitch < 0
            self._call(
                _core.push_arrays,
                i,
                view.owner,
                view.address,
                view.pitch,
                view.plane_step,
                view.pictures,
                view.step,
                self._count,
                self._copies[i] or is_flipped_on_gpu,
            )
        self._count += views[0].pictures

    def finish_reading(self) -> None:
        """The array's own stream is not known, so that it may be written again, this waits."""
        if self._waits and self._gpu:
            self._gpu.finish()

    def end(self) -> bool:
        """Says that no array will follow. Returns whether there may be frames to pull."""
        was_built, self._is_built = self._is_built, False
        if was_built:
            self._call(_core.end_arrays, self._count)
        return was_built
