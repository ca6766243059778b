# SPDX-License-Identifier: LGPL-2.1-or-later
from typing import NewType

Graph = NewType("Graph", object)
Frame = NewType("Frame", object)
Gpu = NewType("Gpu", object)

AVFILTER_FLAG_METADATA_ONLY: int
AV_PIX_FMT_FLAG_BAYER: int
AV_PIX_FMT_FLAG_BE: int
AV_PIX_FMT_FLAG_FLOAT: int
AV_PIX_FMT_FLAG_PAL: int
AV_PIX_FMT_FLAG_PLANAR: int
AV_PIX_FMT_FLAG_RGB: int

class Failure(Exception):
    """With the text of an error code. The graph's messages say more."""

def filter_flags(name: str, /) -> int | None: ...
def filter_has_option(name: str, option: str, /) -> bool: ...
def describe_format(name: str, /) -> tuple[int, int, int] | None:
    """Its flags, the bits of a pixel, and the depth."""

def file_duration(path: bytes, /) -> float:
    """In seconds; 0 if it is not known."""

def new_graph() -> Graph: ...
def parse_graph(graph: Graph, text: bytes, /) -> list[str]:
    """The names of its filters."""

def change_filter(
    graph: Graph, index: int, name: str, defaults: dict[str, bytes], /
) -> None: ...
def build_graph(
    graph: Graph,
    sources: list[tuple[str, dict[str, bytes], str, bool]],
    gpu: Gpu | None,
    converts: bool,
    /,
) -> None:
    """Each source has a filter's name, its options, the filters that follow it, and
    whether its arrays are on the GPU."""

def close_graph(graph: Graph, /) -> None: ...
def take_messages(graph: Graph, /) -> bytes: ...
def push_arrays(
    graph: Graph,
    index: int,
    owner: object,
    address: int,
    pitch: int,
    plane_step: int,
    count: int,
    step: int,
    pts: int,
    copies: bool,
    /,
) -> None: ...
def end_arrays(graph: Graph, pts: int, /) -> None: ...
def pull_frame(graph: Graph, /) -> tuple[Frame, float, bool] | None:
    """A frame, its time, and whether it is on a GPU; None if there is none to be had."""

def pull_rows(
    graph: Graph, seconds: float, /
) -> tuple[bytes, int, float, bool, str | None]:
    """The table of so long a time, its frames, their end, whether there is more, and any error."""

def frame_rows(frame: Frame, /) -> bytearray:
    """A copy of the frame's table, which is empty if it has none."""

def frame_outlines(frame: Frame, /) -> list[tuple[int, bytearray]] | None:
    """The id of each blob, and its points as int64 x - x1, y - y1; None if none were traced."""

def describe_frame(
    frame: Frame, /
) -> tuple[str, int, tuple[tuple[int, int, int, int, int, int, int], ...]]:
    """Its format, that one's flags, and the fields of a Component for each."""

def frame_is_shared(frame: Frame, /) -> bool: ...
def copy_frame_to_host(frame: Frame, /) -> Frame: ...
def convert_frame(frame: Frame, pix_fmt: str, /) -> Frame:
    """For a frame on the host."""

def read_tensor(
    capsule: object, /
) -> tuple[int, int, int, tuple[int, ...], tuple[int, ...] | None]:
    """Its address, type code, bits, shape, and strides in elements."""

def make_tensor(
    owner: object,
    address: int,
    device: tuple[int, int],
    type_code: int,
    bits: int,
    shape: tuple[int, int, int],
    strides: tuple[int, int, int],
    is_read_only: bool,
    is_versioned: bool,
    /,
) -> object:
    """A last axis of 1 is left out."""

def open_gpu(index: int, stream: int, /) -> tuple[Gpu, int]:
    """A device on a stream, or with -1 on a new one; and that stream."""

def gpu_wait(gpu: Gpu, waiter: int, stream: int, /) -> None:
    """Makes a stream wait for another's work so far. -1 is the host, and all streams."""
