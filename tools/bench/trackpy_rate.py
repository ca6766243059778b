#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Times trackpy as it locates and links dark particles, on one core and on all.

usage: trackpy_rate.py FRAMES.gray WIDTHxHEIGHT
"""

import importlib.util
import sys
import time

import numpy
import trackpy


def main(path: str, size: str) -> None:
    width, height = map(int, size.split("x"))
    frames = numpy.fromfile(path, numpy.uint8).reshape(-1, height, width)
    engine = "with" if importlib.util.find_spec("numba") else "without"

    def track(count: int, processes: int | str) -> None:
        found = trackpy.batch(frames[:count], 11, invert=True, processes=processes)
        trackpy.link(found, 5, memory=3)

    trackpy.quiet()
    track(3, 1)  # numba compiles at first use
    for cores, processes in (("one core", 1), ("all cores", "auto")):
        start = time.perf_counter()
        track(len(frames), processes)
        rate = len(frames) / (time.perf_counter() - start)
        print(f"trackpy {engine} numba, on {cores}: {rate:.1f} frames a second")


if __name__ == "__main__":
    main(*sys.argv[1:])
