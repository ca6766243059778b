# SPDX-License-Identifier: LGPL-2.1-or-later
"""Turns pictures as people have them into arrays of a type that the filters take.

NumPy, CuPy and PyTorch arrays are converted by their own methods, and so stay where they are.
"""

import sys
from typing import Any

import numpy

_PIL_MODES = {"1", "L", "I", "F", "RGB", "RGBA", "I;16", "I;16B", "I;16L", "I;16N"}
_COLOUR_AXES = {"band", "c", "channel", "channels", "color", "colour", "rgb", "s"}


def _is_instance(value: object, module: str, name: str) -> bool:
    """Imports nothing. If the caller has not imported the module, the answer is no."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_pil_image(value: object) -> bool:
    return _is_instance(value, "PIL.Image", "Image")


def _from_pil(image: Any) -> Any:
    if image.mode == "P":
        raise ValueError(
            "The image has a palette. Give image.convert('RGB') to measure its colours, "
            "or numpy.asarray(image) to measure its indices, as for labels."
        )
    if image.mode not in _PIL_MODES:
        raise ValueError(
            f"The image has the mode {image.mode}. Give image.convert('RGB') or image.convert('L')."
        )
    return numpy.asarray(image)


def _from_xarray(array: Any, is_stack: bool) -> Any:
    """Axes named y and x become the rows and the columns, wherever they are."""
    names = {str(axis).lower(): axis for axis in array.dims}
    if "x" not in names or "y" not in names:
        return array.data
    others = [axis for name, axis in names.items() if name not in ("x", "y")]
    kept = [axis for axis in others if array.sizes[axis] != 1]
    colours = [
        axis
        for axis in kept
        if str(axis).lower() in _COLOUR_AXES and array.sizes[axis] in (3, 4)
    ]
    times = [axis for axis in kept if axis not in colours]
    if len(times) > is_stack or len(colours) > 1:
        raise ValueError(
            f"shape: the array has the axes {dict(array.sizes)}, which are too many for "
            f"{'a stack' if is_stack else 'one picture'}. Choose among them with isel()."
        )
    array = array.squeeze([axis for axis in others if axis not in kept])
    data = array.transpose(*times, names["y"], names["x"], *colours).data
    return data[None] if is_stack and not times and others != colours else data


def unwrap(source: Any, is_stack: bool = False) -> Any:
    """The array inside an xarray. It may still be on disk, as a Dask array is."""
    if _is_instance(source, "xarray", "DataArray"):
        return _from_xarray(source, is_stack)
    return source


def is_array(source: object) -> bool:
    return hasattr(source, "__dlpack__") or hasattr(source, "__array__")


def load(picture: Any) -> Any:
    """An array of NumPy, or one that has DLPack."""
    if _is_instance(picture, "numpy.ma", "MaskedArray") and picture.mask.any():
        raise ValueError(
            "The array has masked pixels, which the filters would measure like any other. "
            "Give them a level with array.filled()."
        )
    if isinstance(picture, numpy.ndarray):
        return picture
    if is_pil_image(picture):
        return _from_pil(picture)
    picture = unwrap(picture)
    if not is_array(picture):
        raise TypeError(
            f"A picture must be an array or a PIL image, but this is a {type(picture).__name__}."
        )
    return picture if hasattr(picture, "__dlpack__") else numpy.asarray(picture)


def with_methods(array: Any, gpu: int | None) -> Any:
    """The same memory, as an array that the functions below can copy."""
    if isinstance(array, numpy.ndarray) or _is_instance(array, "torch", "Tensor"):
        return array
    if gpu is None:
        return numpy.from_dlpack(array)
    if not hasattr(array, "astype"):
        raise TypeError(
            f"A {type(array).__name__} on a GPU must be contiguous, and hold uint8, uint16 "
            "or float32. torch.from_dlpack() gives a tensor that can be converted."
        )
    return array


def _cast(array: Any, dtype: str) -> Any:
    if _is_instance(array, "torch", "Tensor"):
        return array.to(getattr(sys.modules["torch"], dtype))
    return array.astype(dtype)


def convert(array: Any, dtype: str) -> Any:
    """A copy as uint8, uint16 or float32, for an array of another type."""
    if dtype.startswith("bool"):
        return _cast(array, "uint8") * 255
    if dtype.startswith(("float", "bfloat")):
        with numpy.errstate(over="ignore"):
            floats = _cast(array, "float32")
        if ((abs(floats) == numpy.inf) & (abs(array) != numpy.inf)).any():
            raise ValueError("The array has values that are too large for float32.")
        return floats
    if not dtype.startswith(("int", "uint")):
        raise TypeError(f"dtype: the array holds {dtype}, and not real numbers.")
    lowest, highest = int(array.min()), int(array.max())
    if lowest < 0 or highest > 65535:
        raise ValueError(
            f"The array has integers from {lowest} to {highest}, but levels run from 0 to "
            "65535. Convert it to float32 to measure it as it is."
        )
    return _cast(array, "uint16")


def make_contiguous(array: Any) -> Any:
    if _is_instance(array, "torch", "Tensor"):
        return array.contiguous()
    return array.copy(order="C")
