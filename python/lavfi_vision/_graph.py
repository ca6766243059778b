# SPDX-License-Identifier: LGPL-2.1-or-later
"""The three ways to run a graph: an array at a time, frame by frame, and all at once."""

import contextlib
import functools
import math
import os
import pickle
import threading
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence, Sized
from fractions import Fraction
from typing import Any, TypeAlias

from . import _core, _sources
from ._errors import Error, FilterWarning
from ._frame import Frame
from ._pipeline import ArrayPipeline, FilePipeline, Pipeline, escape
from ._progress import Progress, StatusLine
from ._rows import Rows, Table

Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Source: TypeAlias = Path | Iterable[Any]
ProgressOption: TypeAlias = bool | Callable[[Progress], object]
_PATHS = (str, bytes, os.PathLike)


class Graph:
    """Filters arrays. Tracks and backgrounds go on from each picture to the next.

    text     the filters, as for `ffmpeg -vf`
    device   'cpu', 'cuda' or 'cuda:N'. Default: where the arrays lie
    pix_fmt  what the first input holds, such as 'bgr24' or 'gray12'. Default: gray, RGB or RGBA
    rate     frames a second, for `pts_time`
    stream   a CUDA stream to run on without waiting for it
    """

    def __init__(
        self,
        text: str,
        *,
        device: object = None,
        pix_fmt: str | None = None,
        rate: float | Fraction = 1,
        stream: int | None = None,
    ) -> None:
        self._pipeline = ArrayPipeline(text, device, pix_fmt, rate, stream)
        self._text, self._stream = text, stream
        name = None if device is None else str(device)
        self._options: dict[str, Any] = {
            "device": name,
            "pix_fmt": pix_fmt,
            "rate": rate,
        }
        self._lock = threading.Lock()
        self._process = os.getpid()

    def _check_process(self) -> None:
        # A fork may have a copy of the lock that nothing will release.
        if os.getpid() != self._process:
            raise Error(
                "The graph is the parent process's. Make a new one after a fork."
            )

    def _filter(self, arrays: Sequence[Any], is_stack: bool) -> list[Frame]:
        self._pipeline.push(arrays, is_stack)
        results = list(iter(self._pipeline.pull, None))
        self._pipeline.finish_reading()
        count = arrays[0].shape[0] if is_stack else 1
        if len(results) != count:
            given = "no frame" if not results else f"{len(results)} frames"
            taken = "this array" if count == 1 else f"{count} pictures"
            raise Error(
                f"The graph has given {given} for {taken}. Use frames() for a graph "
                "that drops, adds or delays frames."
            )
        return results

    def __call__(self, array: Any, *others: Any) -> Frame:
        """Filters one picture. A graph with more inputs takes a picture for each."""
        self._check_process()
        with self._lock:
            return self._filter((array, *others), False)[0]

    def batch(self, pictures: Iterable[Any], *others: Iterable[Any]) -> list[Frame]:
        """Filters a stack or a list of pictures, as a call for each would, but faster."""
        self._check_process()
        sources = [_sources.as_sequence(source) for source in (pictures, *others)]
        with self._lock:
            steps = _sources.steps(sources, self._pipeline.takes_stacks)
            return [frame for step in steps for frame in self._filter(*step)]

    def __reduce__(self) -> tuple[Callable[[str], "Graph"], tuple[str]]:
        """A copy has the same filters and options, and has seen no picture."""
        if self._stream is not None:
            raise pickle.PicklingError(
                "A graph with a stream cannot be pickled, as no other process has that stream."
            )
        if self._pipeline.remembers_frames:
            warnings.warn(
                "The copy of this graph starts afresh, without the tracks, background or "
                "reference that the pictures so far have given it.",
                FilterWarning,
                stacklevel=2,
            )
        return functools.partial(type(self), **self._options), (self._text,)

    def __repr__(self) -> str:
        return f"Graph({self._text!r})"

    def close(self) -> None:
        """Completes the graph's files, and frees its memory. Frames stay valid."""
        if os.getpid() != self._process:
            return
        with self._lock, contextlib.closing(self._pipeline):
            if self._pipeline.end():
                self._pipeline.pull_rows(lambda *_: None)

    def __enter__(self) -> "Graph":  # noqa: PYI034 (Self needs Python 3.11)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _file_name(path: Path) -> bytes:
    """A URL stays as it is. No other name can pass for a protocol or for standard input."""
    name = os.fsencode(path)
    is_url = not isinstance(path, os.PathLike) and b"://" in name
    return name if is_url else os.path.join(b".", os.path.expanduser(name))


def quote(path: Path) -> str:
    """Any path as the value of an option in a graph, as in f"background=file={quote(path)}"."""
    return escape(escape(os.fsdecode(_file_name(path))))


class _Run:
    """A source that goes through a graph once. steps() feeds the graph, and pauses
    whenever there may be frames to pull."""

    def __init__(
        self,
        source: Source,
        second: Iterable[Any] | None,
        graph: str,
        device: object,
        progress: ProgressOption,
        options: dict[str, Any],
    ) -> None:
        self._status = StatusLine()
        self._report = self._status if progress is True else progress or None
        self._source, self._device, self._options = source, device, options
        self._count, self._length = 0, 0.0
        self._others = [] if second is None else [second]
        if self._others and any(isinstance(s, _PATHS) for s in (source, second)):
            raise TypeError(
                "second: both inputs must be arrays. To take a file as the second input, "
                "decode it in the graph, as in 'decode=other.tif[b];[0][b]blobs=intensity=1'."
            )
        self.pipeline: Pipeline
        if isinstance(source, _PATHS):
            self.pipeline = FilePipeline(graph)
        else:
            self.pipeline = ArrayPipeline(graph, device, **options)

    def steps(self, only_measures: bool) -> Iterator[None]:
        source, pipeline = self._source, self.pipeline
        if isinstance(source, _PATHS):
            assert isinstance(pipeline, FilePipeline)
            name = _file_name(source)
            pipeline.open(name, self._device, self._options, seeks_gpu=only_measures)
            is_whole = not self._options.keys() & {"start", "duration"}
            if self._report and is_whole and os.path.isfile(name):
                self._length = _core.file_duration(name)
            yield
            return
        assert isinstance(pipeline, ArrayPipeline)
        sources = [_sources.as_sequence(each) for each in (source, *self._others)]
        if isinstance(sources[0], Sized):
            self._length = len(sources[0]) / float(self._options.get("rate", 1))
        # A caller that gets frames may change a stack in between.
        for step in _sources.steps(sources, only_measures and pipeline.takes_stacks):
            pipeline.push(*step)
            yield
            pipeline.finish_reading()
        if pipeline.end():
            yield

    def advance(self, count: int, time: float) -> None:
        self._count += count
        if self._report and count:
            is_known = self._length and not math.isnan(time)
            fraction = min(max(time / self._length, 0), 1) if is_known else None
            self._report(Progress(self._count, fraction))

    def close(self) -> None:
        self._status.close()
        self.pipeline.close()


def frames(
    source: Source,
    graph: str = "null",
    *,
    device: object = None,
    progress: ProgressOption = False,
    second: Iterable[Any] | None = None,
    **options: Any,
) -> Generator[Frame, None, None]:
    """Gives each frame that comes out of a graph. The arguments are those of `measure`.

    A file's frames are made on the CPU, unless `device` names a GPU.
    """
    with contextlib.closing(
        _Run(source, second, graph, device, progress, options)
    ) as run:
        for _ in run.steps(only_measures=False):
            while frame := run.pipeline.pull():
                run.advance(1, frame.time)
                yield frame


def measure(
    source: Source,
    graph: str,
    *,
    device: object = None,
    progress: ProgressOption = False,
    second: Iterable[Any] | None = None,
    **options: Any,
) -> Rows:
    """All rows of the graph's last measuring filter, with the columns of its CSV.

    source    a file, a pattern of pictures or a URL; or arrays, such as a stack
    graph     the filters, as for `ffmpeg -vf`
    device    'cpu', 'cuda' or 'cuda:N'. Default: where arrays lie; for a file, the first
              GPU if there is one and every filter has a twin there
    progress  True for a line on standard error, or a function that takes a `Progress`
    second    pictures for the graph's second input, such as intensities for blobs
    options   for a file, those of the filter `decode`; for arrays, those of `Graph`
    """
    table = Table()
    with contextlib.closing(
        _Run(source, second, graph, device, progress, options)
    ) as run:

        def add(rows: bytes, count: int, time: float) -> None:
            table.add(rows)
            run.advance(count, time)

        run.pipeline.require_measurement()
        try:
            for _ in run.steps(only_measures=True):
                run.pipeline.pull_rows(add)
        except Error as error:
            error.rows = table.rows()
            raise
    rows = table.rows()
    if rows is None:
        raise Error("No frame that was measured has come out of the graph.")
    return rows
