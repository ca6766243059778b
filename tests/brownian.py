#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Writes a TIFF stack of 100 dark particles that drift, and take steps of sigma 0.5 px."""

import sys

import numpy
import tifffile

random = numpy.random.default_rng(1)
pixels = numpy.arange(480)
places = 40.0 + 44 * numpy.indices((10, 10)).reshape(2, -1, 1)
frames = []
for _ in range(150):
    rows, columns = numpy.exp(-((pixels - places) ** 2) / 8)
    frames.append(200 - 90 * rows.T @ columns + random.normal(0, 1, (480, 480)))
    places += random.normal(0.1, 0.5, places.shape)
tifffile.imwrite(sys.argv[1], numpy.clip(numpy.rint(frames), 0, 255).astype("u1"))
