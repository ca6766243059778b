# SPDX-License-Identifier: LGPL-2.1-or-later
"""Pictures of other libraries and types, batches, and several inputs."""

import numpy
import pytest
import xarray
from dask import array as lazy
from numpy.testing import assert_array_equal
from PIL import Image

import lavfi_vision as lv

PATH = list(range(10, 70, 2))


def test_a_mask_is_0_and_255(squares, device):
    frame = lv.Graph("dilate=3,centroid", device=device)(squares[0] > 0)
    assert frame.objects[["x", "y", "area"]].item() == (10, 20, 121)
    assert numpy.unique(numpy.asarray(frame)).tolist() == [0, 255]
    assert lv.measure(squares > 0, "blobs", device=device)["x"].tolist() == PATH


def test_doubles_keep_their_units_and_labels_their_values(squares, device):
    graph = lv.Graph("centroid=0.1:weight=intensity", device=device)
    assert graph(squares[0] / 800).objects["mass"] == pytest.approx(81 / 4, 1e-4)
    rows = lv.measure(squares[:1].astype("i8") * 300, "blobs=labels=1", device=device)
    assert rows[["id", "area"]].item() == (60000, 81)


@pytest.mark.parametrize("mode", ["1", "L", "I", "I;16", "F", "RGB", "RGBA"])
def test_a_pil_image(squares, mode):
    image = Image.fromarray(squares[0]).convert(mode, dither=Image.Dither.NONE)
    rows = lv.measure([image], "centroid=100")
    assert rows[["x", "y", "area"]].item() == (10, 20, 81)


def test_pil_images_that_could_be_misread(squares):
    image = Image.fromarray(squares[0])
    for mode, message in ("P", "has a palette"), ("CMYK", "mode CMYK"):
        with pytest.raises(ValueError, match=message):
            lv.Graph("centroid")(image.convert(mode))
    with pytest.raises(ValueError, match="is one picture"):
        lv.measure(image, "centroid")


@pytest.mark.parametrize("order", ["tyx", "xyt", "ytx"])
def test_the_axes_of_an_xarray_go_by_their_names(squares, order):
    stack = xarray.DataArray(squares, dims=list("tyx")).transpose(*order)
    for source in stack, stack.expand_dims("z", 1), stack.chunk({"t": 7}):
        rows = lv.measure(source, "centroid")
        assert rows["x"].tolist() == PATH and set(rows["y"]) == {20}
    assert lv.measure(stack.isel(t=[1]), "centroid")["x"].tolist() == [12]
    assert lv.Graph("centroid")(stack.isel(t=2)).objects["x"].item() == 14


def test_an_xarray_of_colours_or_of_too_many_axes(squares):
    picture = xarray.DataArray(squares[:3], dims=["band", "Y", "X"])
    assert_array_equal(lv.Graph("null")(picture), numpy.dstack(squares[:3]))
    with pytest.raises(ValueError, match="is one picture"):
        lv.measure(picture, "centroid")
    volumes = xarray.DataArray(squares.reshape(5, 6, 48, 96), dims=list("tzyx"))
    with pytest.raises(ValueError, match="isel"):
        lv.measure(volumes, "centroid")


def test_a_stack_that_is_not_in_memory(squares):
    stack = lazy.from_array(squares, chunks=(4, -1, -1))
    assert lv.measure(stack, "centroid")["x"].tolist() == PATH
    assert [f.objects["x"].item() for f in lv.frames(stack, "centroid")] == PATH


@pytest.mark.parametrize("kind", [numpy.asarray, list, iter])
def test_a_batch_goes_on_from_the_last_call(squares, device, kind):
    graph = lv.Graph("dilate=3,blobs=track=1", device=device, rate=2)
    frames = [graph(squares[0]), *graph.batch(kind(squares[1:29])), graph(squares[29])]
    for n, frame in enumerate(frames):
        assert frame.objects[["frame", "id", "x"]].item() == (n, 0, PATH[n])
        assert frame.time == n / 2 and (numpy.asarray(frame) > 0).sum() == 121
    assert graph.batch(kind(squares[:0])) == []


def test_a_batch_must_give_a_frame_for_each_picture(squares):
    with pytest.raises(lv.Error, match="no frame for this array"):
        lv.Graph("select=not(mod(n\\,2))").batch(squares)


@pytest.mark.parametrize("dtype", ["u1", "u2", "f4"])
def test_intensities_from_a_second_input(squares, device, dtype):
    image = numpy.random.default_rng(2).integers(0, 256, squares.shape).astype(dtype)
    means = [picture[mask > 0].mean() for mask, picture in zip(squares, image)]
    graph = lv.Graph("blobs=intensity=1", device=device)
    frames = [graph(squares[0], image[0]), *graph.batch(squares[1:], image[1:])]
    assert [f.objects["mean"].item() for f in frames] == pytest.approx(means, abs=0.01)
    for second in image, iter(image):
        rows = lv.measure(squares, "blobs=intensity=1", second=second, device=device)
        assert rows["mean"] == pytest.approx(means, abs=0.01)


def test_inputs_are_taken_in_order_or_by_number(device):
    a, b, mask = (numpy.full((4, 4), level, "u1") for level in (200, 30, 255))
    for text, level in (
        ("blend=all_mode=subtract", 170),
        ("[1][0]blend=all_mode=subtract", 0),
        ("[1:v]dilate[b];[in][b]blend=all_mode=subtract", 170),
    ):
        assert_array_equal(lv.Graph(text, device=device)(a, b), level)
    assert_array_equal(lv.Graph("maskedmerge", device=device)(a, b, mask), 30)


def test_the_second_input_of_a_file_is_decoded_in_the_graph(video, device):
    text = f"decode={lv.quote(video)}[b];[0][b]blobs=intensity=1"
    assert lv.measure(video, text, device=device)["mean"].tolist() == [200] * 30
    with pytest.raises(TypeError, match="decode it in the graph"):
        lv.measure(video, "blobs=intensity=1", second=video)


def test_inputs_that_do_not_match(squares):
    graph = lv.Graph("blobs=intensity=1")
    with pytest.raises(lv.Error, match="leaves 2 inputs open, but was given 1"):
        graph(squares[0])
    with pytest.raises(ValueError, match="same number of pictures: 30 and 29"):
        graph.batch(squares, squares[1:])
    with pytest.raises(ValueError, match="same number of pictures"):
        graph.batch(squares, iter(squares[1:]))
    with pytest.raises(lv.Error, match=r"input \[2\] has no picture"):
        lv.Graph("[0][2]blend")(squares[0], squares[0])
