#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""The README's graph in OpenCV, with a process for each core on its piece of the video.

usage: opencv_pipeline.py VIDEO ROWS.csv

It prints the frames and the seconds, which leave out the start of Python.
"""

import multiprocessing
import os
import sys
import time

import cv2
import numpy


def measure(video: str, first: int, end: int) -> list[tuple[int, float, float, float]]:
    cv2.setNumThreads(1)
    capture = cv2.VideoCapture(video, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    # This gives the luma plane, and spares two conversions.
    capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
    capture.set(cv2.CAP_PROP_POS_FRAMES, first)
    square = numpy.ones((3, 3), numpy.uint8)
    rows = []
    for number in range(first, end):
        has_frame, gray = capture.read()
        if not has_frame:
            break
        gray = cv2.dilate(cv2.GaussianBlur(gray, (0, 0), 1.5), square)
        sums = cv2.moments(cv2.threshold(gray, 60, 1, cv2.THRESH_BINARY_INV)[1])
        area = sums["m00"] or numpy.nan
        rows.append((number, sums["m10"] / area, sums["m01"] / area, sums["m00"]))
    return rows


def main(video: str, path: str) -> None:
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
    start, cores = time.perf_counter(), len(os.sched_getaffinity(0))
    count = int(cv2.VideoCapture(video).get(cv2.CAP_PROP_FRAME_COUNT))
    pieces = [
        (video, count * i // cores, count * (i + 1) // cores) for i in range(cores)
    ]
    with multiprocessing.get_context("fork").Pool(cores) as pool:
        rows = [row for piece in pool.starmap(measure, pieces) for row in piece]
    numpy.savetxt(path, rows, "%.4f", ",", header="frame,x,y,area", comments="")
    print(len(rows), time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
