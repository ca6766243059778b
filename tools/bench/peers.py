# SPDX-License-Identifier: LGPL-2.1-or-later
"""Times a software twin beside a peer's call, and a peer's call on a GPU."""

import re
import statistics
import subprocess
import timeit
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import cv2
from numpy.typing import NDArray

Picture: TypeAlias = NDArray[Any]


def twin_microseconds(graph: str, frames: Sequence[Picture], pix_fmt: str) -> float:
    """The median of the graph's last filter, on the first frame and then on the others in turn."""
    height, width = frames[0].shape
    order = [frames[0], *list(frames[1:] or frames) * 9]
    log = subprocess.run(
        ["ffmpeg", "-nostdin", "-filter_threads", "1", "-f", "rawvideo"]
        + ["-pix_fmt", pix_fmt, "-s", f"{width}x{height}", "-i", "pipe:0"]
        + ["-vf", f"{graph}:timing=1", "-f", "null", "-"],
        input=b"".join(frame.tobytes() for frame in order),
        capture_output=True,
        check=True,
    ).stderr.decode()
    return float(re.findall(r"median ([0-9.]+) us", log)[-1])


def compare(
    graph: str,
    frames: Sequence[Picture],
    peer: Callable[[], object],
    pix_fmt: str = "gray",
) -> None:
    cv2.setNumThreads(1)
    ours = twin_microseconds(graph, frames, pix_fmt)
    theirs = 1e6 * statistics.median(timeit.repeat(peer, number=1, repeat=3))
    height, width = frames[0].shape
    print(
        f"{graph[:36]:36} {width:4}x{height:<4} {ours:9.0f} us, and the peer {theirs:9.0f}",
        "SLOWER" if ours > theirs else "",
    )


def gpu_microseconds(call: Callable[[], object], count: int = 50) -> float:
    """Of calls that are made back to back, with one wait at the end."""
    import torch

    def calls() -> None:
        for _ in range(count):
            call()
        torch.cuda.synchronize()

    return 1e6 * statistics.median(timeit.repeat(calls, number=1, repeat=5)) / count
