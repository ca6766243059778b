#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Times the peers for cells, corners and cameras: OpenCV and scikit-image beside our software twins, on
one thread. On a GPU it times CuPy and PyTorch, and our tracking of corners that move. It uses the
ffmpeg on the PATH.

usage: cells_peers.py cpu | gpu
"""

import functools
import sys

import cv2
import numpy
from motion_peers import shifted, texture
from peers import Picture, compare, gpu_microseconds, twin_microseconds

CAMERA = numpy.array([[1500.0, 0, 960], [0, 1500, 540], [0, 0, 1]])
RATIONAL = numpy.array([0.4, -0.1, 0.001, -0.002, 0.02, 0.6, -0.05, 0.03])


def nuclei(width: int, height: int) -> Picture:
    """The labels of two disks that overlap, every 64 pixels."""
    y, x = numpy.mgrid[:height, :width]
    first = numpy.hypot(x % 64 - 21.3, y % 64 - 20.6)
    second = numpy.hypot(x % 64 - 40.4, y % 64 - 31.2)
    numbers = 2 * (y // 64 * 64 + x // 64) + 1 + (second < first)
    return numpy.where(numpy.minimum(first, second) < 13, numbers, 0).astype("u2")


def compare_cells() -> None:
    from scipy import ndimage
    from skimage import measure, morphology, segmentation

    labels = nuclei(1920, 1080)
    mask = (255 * (labels > 0)).astype("u1")

    def watershed() -> object:
        distance = cv2.distanceTransform(mask, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        peaks = ndimage.label(morphology.h_maxima(distance, 0.5))[0]
        return segmentation.watershed(-distance, peaks, mask=mask)

    compare("blobs=split=0.5", [mask], watershed)
    compare("blobs=fill_holes=1", [mask], lambda: ndimage.binary_fill_holes(mask))
    compare(
        "blobs=labels=1",
        [labels],
        lambda: measure.regionprops_table(labels, properties=("area", "centroid")),
        "gray16le",
    )


def on_cpu() -> None:
    first = texture(1920, 1080)
    second = shifted(first)

    def find() -> Picture:
        return numpy.asarray(cv2.goodFeaturesToTrack(first, 1000, 0.01, 7))

    points = find()
    compare("corners=1000", [first], find)
    compare(
        "corners=track=1",
        [first, second, first],
        lambda: cv2.calcOpticalFlowPyrLK(first, second, find(), points),
    )
    clahe = cv2.createCLAHE(2, (8, 8))
    compare("clahe=2", [first], lambda: clahe.apply(first))
    for name, code in (
        ("EA", cv2.COLOR_BayerBG2BGR_EA),
        ("VNG", cv2.COLOR_BayerBG2BGR_VNG),
    ):
        print(f"OpenCV has no Malvar on a CPU. Its {name}:")
        compare(
            "convert=bgr24",
            [first],
            functools.partial(cv2.cvtColor, first, code),
            "bayer_rggb8",
        )
    compare(
        f"warp=camera=1500 1500 960 540:distortion={' '.join(map(str, RATIONAL))}",
        [first],
        lambda: cv2.undistort(first, CAMERA, RATIONAL),
    )
    compare_cells()


def on_gpu() -> None:
    """No library at hand has a watershed, CLAHE or Lucas and Kanade's method for a GPU."""
    import cupy
    import torch
    from cupyx.scipy import ndimage
    from torch.nn import functional

    labels = cupy.asarray(nuclei(3840, 2160), "i4")
    mask = labels > 0
    mosaic = torch.rand((1, 1, 2160, 3840), device="cuda").half()
    taps = torch.rand((12, 1, 6, 6), device="cuda").half()
    gray, grid = mosaic.float(), torch.eye(2, 3, device="cuda")[None] * 0.9
    places = functional.affine_grid(grid, list(gray.shape), align_corners=True)
    for title, call in (
        (
            "the distance map of a split, by CuPy",
            lambda: ndimage.distance_transform_edt(mask),
        ),
        ("fill_holes, by CuPy", lambda: ndimage.binary_fill_holes(mask)),
        (
            "the areas of labels, by CuPy",
            lambda: cupy.bincount(labels.ravel()),
        ),
        (
            "Bayer as a convolution, by PyTorch",
            lambda: functional.pixel_shuffle(
                functional.conv2d(mosaic, taps, stride=2, padding=2), 2
            ),
        ),
        (
            "a lens from a stored map, by PyTorch",
            lambda: functional.grid_sample(gray, places, align_corners=True),
        ),
    ):
        print(f"{title:44} {gpu_microseconds(call, 2):10.1f} us")
    first = texture(1920, 1080)
    time = twin_microseconds(
        "upload_cuda,corners_cuda=track=1", [first, shifted(first), first], "gray"
    )
    print(f"{'corners_cuda=track=1, moving by 4 pixels':44} {time:10.1f} us")


if __name__ == "__main__":
    {"cpu": on_cpu, "gpu": on_gpu}[sys.argv[1]]()
