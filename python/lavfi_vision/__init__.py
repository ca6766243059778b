# SPDX-License-Identifier: LGPL-2.1-or-later
"""Machine-vision filters of FFmpeg, on files and arrays, on the CPU or an NVIDIA GPU."""

import importlib.metadata

from ._errors import Error, FilterWarning
from ._frame import Frame, Picture
from ._graph import Graph, frames, measure, quote
from ._progress import Progress
from ._track import Tracking, track

__version__ = importlib.metadata.version("lavfi-vision")

__all__ = [
    "Error",
    "FilterWarning",
    "Frame",
    "Graph",
    "Picture",
    "Progress",
    "Tracking",
    "frames",
    "measure",
    "quote",
    "track",
]
