# SPDX-License-Identifier: LGPL-2.1-or-later
"""Tracking without settings, by the program lavfi-vision-track."""

import os
import subprocess
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import numpy

from . import _graph
from ._errors import LOGGER, Error, FilterWarning
from ._programs import path_of
from ._rows import Rows

_WHOLE = {
    "frame",
    "id",
    "area",
    "mass",
    "x1",
    "y1",
    "x2",
    "y2",
    "region",
    "merged",
    "frames",
}
_SEPARATORS = {"roi": ",", "arenas": "x", "swap": ":"}
_DOUBTFUL = 3


class _Tables(NamedTuple):
    rows: Rows
    """Those of track.csv."""
    summary: Rows
    """Those of summary.csv."""


class Tracking(_Tables):
    """The pair of `rows` and `summary`."""

    doubts = ""
    """The text of the warning, if there was one. Unlike that, it comes back from a worker."""


def _arguments(name: str, value: Any) -> list[str]:
    option = "--" + name.replace("_", "-")
    if value is None:
        return []
    if isinstance(value, bool):
        if name == "gain":
            return [f"{option}={'on' if value else 'off'}"]
        return [option] if value else []
    if isinstance(value, (tuple, list)):
        if all(isinstance(item, (tuple, list, str)) for item in value):
            return [word for item in value for word in _arguments(name, item)]
        value = _SEPARATORS.get(name, " ").join(map(str, value))
    if isinstance(value, (bytes, os.PathLike)):
        value = os.path.expanduser(os.fsdecode(value))
    return [f"{option}={value}"]


def _read(path: Path) -> Rows:
    header, newline, body = path.read_text().partition("\n")
    body = newline + body
    # In a summary, an arena in which nothing was found may have no id.
    lacks_ids = "\n," in body
    columns = [
        (name, "i8" if name in _WHOLE and not (name == "id" and lacks_ids) else "f8")
        for name in header.split(",")
    ]
    # An empty cell is NaN. Of a run of commas, each pass fills every other gap.
    for gap in ",,", ",,", ",\n", "\n,":
        body = body.replace(gap, f"{gap[0]}nan{gap[1]}")
    if not (lines := body.split()):
        return numpy.empty(0, columns)
    return numpy.loadtxt(lines, columns, delimiter=",", ndmin=1)


def _run(command: list[str], progress: bool) -> tuple[int, str]:
    """Gives the exit status, and what the program has complained of."""
    output = None if progress else subprocess.PIPE
    # With this, the program ends if this process is killed.
    environment = os.environ | {"LAVFI_VISION_PARENT": str(os.getpid())}
    with subprocess.Popen(
        command, stdout=output, stderr=subprocess.PIPE, env=environment
    ) as process:
        try:
            said, complaints = process.communicate()
        except BaseException:
            # Unlike kill(), this lets it remove its unfinished files.
            process.terminate()
            raise
    for line in os.fsdecode(said or b"").splitlines():
        LOGGER.info("%s", line)
    text = os.fsdecode(complaints).replace("lavfi-vision-track: ", "")
    return process.returncode, text.strip()


def track(
    video: _graph.Path,
    /,
    folder: _graph.Path | None = None,
    *,
    progress: bool = False,
    **options: Any,
) -> Tracking:
    """Finds what moves in a video, tracks it, and writes the results to a folder.

    folder    Default: NAME-track in the current one
    options   those of lavfi-vision-track, such as count=2 or roi=(0, 0, 640, 480)

    It warns if there is reason to doubt the results, and raises Error if there are none.
    """
    name = os.path.expanduser(os.fsdecode(video))
    results = Path(os.fsdecode(folder or f"{Path(name).stem}-track")).expanduser()
    words = [word for item in options.items() for word in _arguments(*item)]
    program = path_of("lavfi-vision-track")
    status, complaints = _run([program, *words, "--", name, str(results)], progress)
    if status not in (0, _DOUBTFUL):
        raise Error(complaints or f"lavfi-vision-track has ended with {status}.")
    if complaints:
        warnings.warn(complaints, FilterWarning, stacklevel=2)
    tracking = Tracking(_read(results / "track.csv"), _read(results / "summary.csv"))
    tracking.doubts = complaints
    return tracking
