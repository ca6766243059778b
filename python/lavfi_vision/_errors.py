# SPDX-License-Identifier: LGPL-2.1-or-later
"""FFmpeg's messages, as exceptions, warnings and log records."""

import contextlib
import inspect
import logging
import os
import warnings
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._rows import Rows

LOGGER = logging.getLogger("lavfi_vision")


class Error(RuntimeError):
    """FFmpeg has refused a graph or a file, or has failed on a frame."""

    rows: "Rows | None" = None
    """From `measure`: the rows of the frames before the failure, if there were any."""


class FilterWarning(UserWarning):
    """A filter doubts its options or its results, or `track` doubts its own."""


def _depth_of_caller() -> int:
    """For a warning to name the user's line, and not one of this package."""
    files = (frame.filename for frame in inspect.stack(0))
    inside = (os.path.dirname(__file__), contextlib.__file__)
    return next((i for i, file in enumerate(files) if not file.startswith(inside)), 1)


def report(messages: bytes, failure: str | None = None) -> None:
    """Passes on a graph's messages. With the text of a failure, it raises that."""
    errors = []
    for line in os.fsdecode(messages).splitlines():
        level, text = line[:1], line[1:]
        if level not in ("E", "W"):
            LOGGER.info("%s", text if level == "I" else line)
        elif failure:
            errors.append(text)
        else:
            warnings.warn(text, FilterWarning, stacklevel=_depth_of_caller())
    if failure:
        raise Error("\n".join(errors) or failure) from None
