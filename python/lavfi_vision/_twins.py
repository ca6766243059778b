# SPDX-License-Identifier: LGPL-2.1-or-later
"""Which twin of each filter runs. The pairs are found by asking libavfilter."""

import re

from . import _core
from ._errors import Error

_SUFFIX = "_cuda"
_UPLOADS = {"upload_cuda", "hwupload", "hwupload_cuda"}
_DOWNLOADS = {"download_cuda", "hwdownload"}


def _is_pair(name: str) -> bool:
    """Unlike scale and scale_cuda, the filters of a pair give the same bytes."""
    name = name.removesuffix(_SUFFIX)
    return name == "decode" or _core.filter_has_option(name + _SUFFIX, "timing")


def _reads_no_pixels(name: str) -> bool:
    flags = _core.filter_flags(name) or 0
    is_marked = bool(flags & _core.AVFILTER_FLAG_METADATA_ONLY)
    return is_marked or name in ("copymarks", "loop", "nullsink")


def check(names: list[str]) -> None:
    for name in names:
        if _core.filter_flags(name) is None and not _is_pair(name):
            raise Error(
                f"There is no filter '{name}'. 'lavfi-vision-ffmpeg -filters' lists them."
            )


def run_anywhere(names: list[str]) -> bool:
    return all(_is_pair(name) or _reads_no_pixels(name) for name in names)


def take_borrowed_memory(names: list[str]) -> bool:
    """FFmpeg's own filters may read beyond the end of a row, or keep a frame for later."""
    return all(
        _core.filter_has_option(name, "timing")
        or name in ("copymarks", "null", "split")
        for name in names
    )


def take_batches(names: list[str]) -> bool:
    """Other filters may act too early if frames wait at their input, as sendcmd does."""
    plain = {"copymarks", "null", "split", "format", "scale"} | _UPLOADS | _DOWNLOADS
    return all(_is_pair(name) or name in plain for name in names)


def have_memory(names: list[str], text: str) -> bool:
    """Whether a result may depend on earlier frames, other than in its frame number."""
    comparing = {"background", "register", "match", "piv", "drawmarks", "follow"}
    is_tracking = re.search(r"\b(track|count|swap|min_frames|summary_file)\s*=", text)
    is_comparing = any(name.removesuffix(_SUFFIX) in comparing for name in names)
    return bool(is_tracking) or is_comparing or not take_batches(names)


def place(names: list[str], on_gpu: bool) -> list[str]:
    """The filters' names for frames that start there, and move at each upload or download."""
    placed = []
    for name in names:
        if _is_pair(name):
            name = name.removesuffix(_SUFFIX) + _SUFFIX * on_gpu
        elif name in _UPLOADS or name in _DOWNLOADS:
            on_gpu = name in _UPLOADS
        elif on_gpu and not name.endswith(_SUFFIX) and not _reads_no_pixels(name):
            raise Error(
                f"{name} has no twin on the GPU. Put download_cuda before it, or say device='cpu'."
            )
        placed.append(name)
    return placed
