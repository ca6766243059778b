#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Times each software twin beside OpenCV's nearest call, on one thread, with the ffmpeg on the PATH.

usage: opencv_times.py VIDEO [PART_OF_GRAPH]

Both get the video's first frame, at 1920x1080 and with noise. A figure is the
median of its frames, in the best of ROUNDS rounds (default 3) that take turns.
"""

import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import cv2
import numpy

WIDTH, HEIGHT, FRAMES = 1920, 1080, 40
ROUNDS = int(os.environ.get("ROUNDS", "3"))
Case = tuple[str, str, Callable[[], Any]]  # a format, our graph, and OpenCV's call


def first_frame(video: str, pix_fmt: str) -> bytes:
    graph = f"scale={WIDTH}:{HEIGHT},noise=alls=6,scale,format={pix_fmt}"
    command = ["ffmpeg", "-v", "error", "-i", video, "-vf", graph, "-frames", "1"]
    return subprocess.check_output([*command, "-f", "rawvideo", "-"])


def our_time(frame: bytes, pix_fmt: str, graph: str) -> float:
    source = ["-f", "rawvideo", "-pix_fmt", pix_fmt, "-s", f"{WIDTH}x{HEIGHT}"]
    filters = ["-filter_threads", "1", "-vf", f"loop={FRAMES}:1,{graph}:timing=1"]
    command = ["ffmpeg", *source, "-i", "-", *filters, "-f", "null", "-"]
    log = subprocess.run(command, input=frame, capture_output=True, check=True).stderr
    return float(re.findall(rb"median ([0-9.]+) us", log)[-1])


def their_time(call: Callable[[], Any]) -> float:
    times = []
    for _ in range(FRAMES):
        start = time.perf_counter()
        call()
        times.append(1e6 * (time.perf_counter() - start))
    return statistics.median(times)


def make_cases(frames: dict[str, bytes]) -> list[Case]:
    gray = numpy.frombuffer(frames["gray"], numpy.uint8).reshape(HEIGHT, WIDTH)
    deep = numpy.frombuffer(frames["gray16le"], numpy.uint16).reshape(HEIGHT, WIDTH)
    nv12 = numpy.frombuffer(frames["nv12"], numpy.uint8).reshape(-1, WIDTH)
    out, deep_out, mask = gray.copy(), deep.copy(), gray.copy()
    bgra = numpy.zeros((HEIGHT, WIDTH, 4), numpy.uint8)
    estimate, distances = gray.astype(numpy.float32), gray.astype(numpy.float32)
    square = {n: numpy.ones((n, n), numpy.uint8) for n in (3, 15)}
    disk = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (15, 15))
    row, column = numpy.array([-1.0, 0, 1]), numpy.array([1.0, 2, 1])
    matrix = numpy.array([[1.05, 0.08, -60], [-0.04, 1.1, 20], [1e-5, 2e-5, 1]])

    def dark() -> Any:
        return cv2.threshold(gray, 60, 255, cv2.THRESH_BINARY_INV, mask)[1]

    def background() -> None:
        cv2.absdiff(gray, cv2.convertScaleAbs(estimate, mask), out)
        cv2.accumulateWeighted(gray, estimate, 0.01)

    # fmt: off
    return [
        ("gray", "binarize=60", lambda: cv2.threshold(gray, 60, 255, cv2.THRESH_BINARY, out)),
        ("gray16le", "binarize=15000", lambda: cv2.threshold(deep, 15000, 65535, cv2.THRESH_BINARY, deep_out)),
        ("gray", "binarize=otsu", lambda: cv2.threshold(gray, 0, 255, cv2.THRESH_OTSU, out)),
        ("gray", "binarize=window=31", lambda: cv2.adaptiveThreshold(gray, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, 31, 0, out)),
        ("gray", "background=0.01", background),
        ("gray", "dilate=3", lambda: cv2.dilate(gray, square[3], out)),
        ("gray16le", "dilate=3", lambda: cv2.dilate(deep, square[3], deep_out)),
        ("gray", "dilate=15", lambda: cv2.dilate(gray, square[15], out)),
        ("gray", "dilate=15:shape=disk", lambda: cv2.dilate(gray, disk, out)),
        ("gray", "gaussian=1.5", lambda: cv2.GaussianBlur(gray, (11, 11), 1.5, out)),
        ("gray16le", "gaussian=1.5", lambda: cv2.GaussianBlur(deep, (11, 11), 1.5, deep_out)),
        ("gray", "gaussian=8", lambda: cv2.GaussianBlur(gray, (49, 49), 8, out)),
        ("gray", "separable=-1|0|1:1|2|1", lambda: cv2.sepFilter2D(gray, -1, row, column, out)),
        ("gray", "centroid=60:invert=1", lambda: cv2.moments(dark(), True)),
        ("gray", "blobs=60:invert=1", lambda: cv2.connectedComponentsWithStats(dark())),
        ("gray", "distance=60:invert=1", lambda: cv2.distanceTransform(dark(), cv2.DIST_L2, cv2.DIST_MASK_PRECISE, distances)),
        ("gray", "canny=50:150", lambda: cv2.Canny(gray, 50, 150, out)),
        ("gray", "warp=" + "|".join(map(str, matrix.flat)), lambda: cv2.warpPerspective(gray, matrix, (WIDTH, HEIGHT), out)),
        ("nv12", "convert=bgr0", lambda: cv2.cvtColor(nv12, cv2.COLOR_YUV2BGRA_NV12, bgra)),
    ]
    # fmt: on


def main(video: str, part: str = "") -> None:
    frames = {f: first_frame(video, f) for f in ("gray", "gray16le", "nv12")}
    cv2.setNumThreads(1)
    print(f"{'microseconds a frame':<36}{'ours':>9}{'OpenCV ' + cv2.__version__:>14}")
    for pix_fmt, graph, call in make_cases(frames):
        if part in graph:
            rounds = [
                (our_time(frames[pix_fmt], pix_fmt, graph), their_time(call))
                for _ in range(ROUNDS)
            ]
            ours, theirs = map(min, zip(*rounds))
            verdict = "  SLOWER" if ours > theirs else ""
            print(f"{pix_fmt:<9}{graph[:26]:<27}{ours:9.0f}{theirs:14.0f}{verdict}")


if __name__ == "__main__":
    main(*sys.argv[1:])
