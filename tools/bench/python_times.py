#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Times the installed wheel on a GPU: measure() on a file and on a stack, and calls on a tensor.

usage: python_times.py VIDEO...

Each rate is of a whole process, and the median of three that take turns.
"""

import statistics
import subprocess
import sys
import tempfile
import time

import torch

import lavfi_vision as lv

GRAPH = "gaussian%=1.5,dilate%=3,centroid%=60:invert=1"
CALLS = 2000


def seconds(*command: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def time_file(video: str) -> None:
    program = (
        f"import lavfi_vision as lv; lv.measure({video!r}, {GRAPH.replace('%', '')!r})"
    )
    with tempfile.NamedTemporaryFile() as rows:
        graph = f"decode%={video},{GRAPH}:stats_file={rows.name}".replace("%", "_cuda")
        command = ["lavfi-vision-ffmpeg", "-lavfi", graph, "-f", "null", "-"]
        rounds = [
            (seconds(sys.executable, "-c", program), seconds(*command))
            for _ in range(3)
        ]
        count = len(rows.readlines()) - 1
    ours, theirs = (count / statistics.median(each) for each in zip(*rounds))
    print(
        f"{video}, {count} frames: measure() {ours:.0f} a second, "
        f"the command line {theirs:.0f}: {ours / theirs:.0%}"
    )


def time_stack(width: int, height: int, options: str = "") -> None:
    stack = torch.randint(
        0, 256, (20000, height, width), dtype=torch.uint8, device="cuda"
    )
    times = []
    for _ in range(3):
        start = time.perf_counter()
        rows = lv.measure(stack, GRAPH.replace("%", "") + options)
        times.append(time.perf_counter() - start)
    print(
        f"A stack of {width}x{height}{options}: {len(rows) / statistics.median(times):.0f} frames a second"
    )


def time_first_run(video: str) -> None:
    program = f"import lavfi_vision as lv; lv.measure({video!r}, {GRAPH.replace('%', '')!r}, duration=1)"
    with tempfile.TemporaryDirectory() as cache:
        command = ["env", f"CUDA_CACHE_PATH={cache}", sys.executable, "-c", program]
        print(
            f"A second of it: {seconds(*command):.1f} s with an empty driver cache, and then {seconds(*command):.1f} s"
        )


def time_calls(text: str, spacing: int, reads_objects: bool = False) -> None:
    """The picture has disks that far apart. A call includes its kernels, and the wait for them."""
    y, x = torch.meshgrid(torch.arange(2160), torch.arange(3840), indexing="ij")
    disks = (x % spacing - 64) ** 2 + (y % spacing - 64) ** 2 < 40**2
    tensor, graph, times = (255 * disks).byte().cuda(), lv.Graph(text), []
    for _ in range(CALLS):
        start = time.perf_counter()
        frame = graph(tensor)
        if reads_objects:
            assert len(frame.objects)
        del frame
        times.append(1e6 * (time.perf_counter() - start))
    call = "a call with its objects" if reads_objects else "a call"
    print(
        f"{text}, 4K, disks {spacing} apart: {statistics.median(times):.1f} us {call}"
    )


if __name__ == "__main__":
    for name in sys.argv[1:]:
        time_first_run(name)
        time_file(name)
    time_stack(640, 480)
    with tempfile.NamedTemporaryFile() as table:
        time_stack(640, 480, f":stats_file={table.name}")
    time_stack(128, 128)
    for each in ("null", "gaussian=2", "centroid", "blobs"):
        time_calls(each, 1024)
    time_calls("blobs", 128)
    time_calls("blobs", 128, reads_objects=True)
