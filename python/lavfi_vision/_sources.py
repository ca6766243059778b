# SPDX-License-Identifier: LGPL-2.1-or-later
"""Sequences of pictures, such as stacks, lists and generators, in the steps that a graph takes."""

import itertools
from collections.abc import Iterator, Sequence, Sized
from typing import Any

from . import _arrays, _inputs

_ENDED = object()
_UNEQUAL = "The inputs do not have the same number of pictures"


def as_sequence(source: Any) -> Any:
    """It refuses a single picture, whose rows would pass for pictures."""
    if _inputs.is_pil_image(source):
        raise ValueError(
            "A PIL image is one picture. Put it in a list, or for all pages of a file give its path."
        )
    source = _inputs.unwrap(source, is_stack=True)
    shape = tuple(getattr(source, "shape", ()))
    if len(shape) == 2 or (len(shape) == 3 and shape[2] in (1, 3, 4)):
        raise ValueError(f"shape: {shape} is one picture. Put it in a list.")
    return source


def _is_stack(source: Any) -> bool:
    return len(getattr(source, "shape", ())) > 2 and _inputs.is_array(source)


def steps(sources: Sequence[Any], joins: bool) -> Iterator[tuple[Sequence[Any], bool]]:
    """Gives an array from each source, and whether those are stacks.

    joins  whether several pictures of a stack may go at once
    """
    lengths = [len(source) for source in sources if isinstance(source, Sized)]
    if len(set(lengths)) > 1:
        raise ValueError(f"{_UNEQUAL}: {' and '.join(map(str, lengths))}.")
    if joins and all(map(_is_stack, sources)):
        length = min(map(_arrays.part_length, sources))
        for start in range(0, sources[0].shape[0], length):
            yield [source[start : start + length] for source in sources], True
        return
    for arrays in itertools.zip_longest(*sources, fillvalue=_ENDED):
        if any(array is _ENDED for array in arrays):
            raise ValueError(f"{_UNEQUAL}.")
        yield arrays, False
