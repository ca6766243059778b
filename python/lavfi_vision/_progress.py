# SPDX-License-Identifier: LGPL-2.1-or-later
"""How far a run has come."""

import sys
import time
from typing import NamedTuple


class Progress(NamedTuple):
    frames: int
    """Those that have left the graph."""
    fraction: float | None
    """From 0 to 1; None if the length is not known."""


class StatusLine:
    """Shows progress on standard error, five times a second."""

    def __init__(self) -> None:
        self._text, self._due = "", 0.0

    def __call__(self, progress: Progress) -> None:
        share = "" if progress.fraction is None else f"{progress.fraction:4.0%}, "
        self._text = f"\r{share}{progress.frames} frames"
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + 0.2
            print(self._text, end="", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._text:
            print(self._text, file=sys.stderr)
