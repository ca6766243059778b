#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Times the peers of register, match and piv: OpenCV and OpenPIV beside our software twins, on one
thread, and PyTorch's FFT on a GPU. It uses the ffmpeg on the PATH.

usage: motion_peers.py cpu | gpu
"""

import sys
from collections.abc import Callable

import cv2
import numpy
from peers import Picture, compare, gpu_microseconds

RANDOM = numpy.random.default_rng(1)


def texture(width: int, height: int) -> Picture:
    noise = RANDOM.normal(size=(height, width)).astype("f4")
    blurs = sum(s * cv2.GaussianBlur(noise, (0, 0), s) for s in (1.5, 6, 24))
    return numpy.asarray(numpy.clip(128 + 50 * blurs, 0, 255), "u1")


def tracers(side: int) -> Picture:
    dots = (RANDOM.random((side, side)) < 0.06).astype("f4")
    blurred = 500 * cv2.GaussianBlur(dots, (0, 0), 0.7)
    return numpy.asarray(numpy.clip(blurred, 0, 255), "u1")


def shifted(picture: Picture) -> Picture:
    matrix = numpy.array([[1, 0, 3.3], [0, 1, -2.6]])
    size = picture.shape[::-1]
    return numpy.asarray(
        cv2.warpAffine(picture, matrix, size, borderMode=cv2.BORDER_REFLECT)
    )


def ecc(reference: Picture, frame: Picture, model: int) -> Callable[[], object]:
    """Our time includes moving the frame back, and this one does not."""
    start = numpy.eye(2, 3, dtype="f4")
    return lambda: cv2.findTransformECC(reference, frame, start.copy(), model)


def open_piv(earlier: Picture, later: Picture) -> Callable[[], object]:
    from openpiv import windef

    settings = windef.PIVSettings()
    settings.windowsizes, settings.overlap = (64, 32, 16), (32, 16, 8)
    settings.num_iterations = 3
    pair = earlier.astype("f4"), later.astype("f4")
    return lambda: windef.simple_multipass(*pair, settings)


def on_cpu() -> None:
    for size in (512, 512), (1920, 1080):
        first = texture(*size)
        frames = [first, shifted(first)]
        for name, model in (
            ("translation", cv2.MOTION_TRANSLATION),
            ("affine", cv2.MOTION_AFFINE),
        ):
            compare(f"register=model={name}", frames, ecc(first, frames[1], model))
    template = first[200:264, 300:364]
    compare(
        "match=x=300:y=200:w=64:h=64",
        frames,
        lambda: cv2.minMaxLoc(
            cv2.matchTemplate(frames[1], template, cv2.TM_CCOEFF_NORMED)
        ),
    )
    earlier = tracers(1024)
    compare("piv=16", [earlier, shifted(earlier)], open_piv(earlier, shifted(earlier)))


def on_gpu() -> None:
    """Each finds whole pixels alone. None moves a picture, and match's scores are not normalised."""
    import torch
    from torch.fft import irfft2, rfft2

    def noise(*shape: int) -> torch.Tensor:
        return torch.randint(0, 256, shape, dtype=torch.uint8, device="cuda")

    def phase_correlation(count: int, height: int, width: int) -> float:
        frames, reference = noise(count, height, width), rfft2(noise(height, width))

        def call() -> object:
            product = rfft2(frames.float()) * reference
            return irfft2(product / product.abs()).flatten(1).argmax(1)

        return gpu_microseconds(call) / count

    frame, pair = noise(1080, 1920), noise(2, 1024, 1024)
    template = rfft2(noise(64, 64), s=frame.shape).conj()

    def one_pass() -> object:
        windows = pair.unfold(1, 32, 16).unfold(2, 32, 16).float()
        spectra = rfft2(windows - windows.mean((3, 4), keepdim=True))
        return irfft2(spectra[1] * spectra[0].conj()).flatten(2).argmax(2)

    for title, time in (
        ("register, 512x512 in batches of 16", phase_correlation(16, 512, 512)),
        ("register, 1080p", phase_correlation(1, 1080, 1920)),
        (
            "match, 64x64 in 1080p",
            gpu_microseconds(lambda: irfft2(rfft2(frame.float()) * template).argmax()),
        ),
        ("piv, one pass of 32 on 1024x1024", gpu_microseconds(one_pass)),
    ):
        print(f"{title:44} {time:8.1f} us by PyTorch {torch.__version__}")


if __name__ == "__main__":
    {"cpu": on_cpu, "gpu": on_gpu}[sys.argv[1]]()
