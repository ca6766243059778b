# SPDX-License-Identifier: LGPL-2.1-or-later
"""What a notebook's user does with results: outlines, previews and pickles."""

import io
import pickle
from pathlib import Path

import cv2
import numpy
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import lavfi_vision as lv


def shown(picture):
    return numpy.asarray(Image.open(io.BytesIO(picture._repr_png_())))


def copied(value):
    return pickle.loads(pickle.dumps(value))


def test_outlines_are_those_of_opencv(device):
    noise = numpy.random.default_rng(3).random((60, 80)).astype("f4")
    mask = (cv2.GaussianBlur(noise, (0, 0), 2) > 0.54).astype("u1")
    contours = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    frame = lv.Graph("blobs=0:outline=1", device=device)(mask)
    assert len(contours) > 5
    got = [outline.tolist() for outline in frame.outlines]
    assert sorted(got) == sorted(contour[:, 0].tolist() for contour in contours)
    corners = [tuple(outline.min(0)) for outline in frame.outlines]
    assert corners == frame.objects[["x1", "y1"]].tolist()
    assert lv.Graph("blobs=outline=1", device=device)(mask * 0).outlines == []


def test_outlines_are_in_the_coordinates_of_the_rows(squares):
    frame = lv.Graph("blobs=outline=1,follow=w=20:h=20")(squares[9])
    (outline,) = frame.outlines
    assert frame.objects[["x1", "y1"]].item() == tuple(outline.min(0)) == (24, 16)


@pytest.mark.parametrize("text", ["blobs", "blobs=outline=1,centroid"])
def test_outlines_must_be_asked_for(squares, text):
    with pytest.raises(lv.Error, match="blobs=outline=1"):
        _ = lv.Graph(text)(squares[0]).outlines


def test_gray_is_shown_as_it_is_and_deeper_pictures_are_stretched(squares, device):
    assert_array_equal(shown(lv.Graph("null", device=device)(squares[0])), squares[0])
    for picture in squares[0].astype("u2") * 9 + 100, squares[0] / -7 * -1e-9:
        frame = lv.Graph("null", device=device)(picture)
        assert_array_equal(shown(frame), (squares[0] > 0) * 255)
    picture = numpy.array([[numpy.nan, 1, 3, numpy.inf]], "f4")
    assert shown(lv.Graph("null")(picture)).tolist() == [[0, 0, 255, 255]]


@pytest.mark.parametrize("pix_fmt", ["rgb24", "bgra", "gbrp", "yuv420p", "nv12"])
def test_colours_are_shown(pix_fmt):
    picture = numpy.full((16, 32, 3), (200, 60, 20), "u1")
    frame = lv.Graph(f"format={pix_fmt},vflip")(picture)
    assert_allclose(shown(frame), picture, atol=3)
    assert_array_equal(shown(frame.components[0]), frame.components[0])


def test_a_decoded_frame_is_shown(save, device):
    stack = numpy.full((1, 32, 48, 3), (20, 60, 200), "u1")
    name = save("blue.mkv", stack, "rgb24", "-c:v", "ffv1", "-pix_fmt", "yuv420p")
    (frame,) = lv.frames(name, device=device)
    assert_allclose(shown(frame), stack[0], atol=3)


def test_a_graph_is_pickled_with_its_options(device):
    picture = numpy.zeros((4, 4, 3), "u1")
    picture[1, 2, 0] = 255
    graph = lv.Graph(
        "centroid=0:weight=intensity", pix_fmt="bgr24", rate=4, device=device
    )
    graph(picture)
    rows = copied(copied(graph).batch([picture] * 2)[1].objects)
    assert rows[["pts_time", "mass"]].item() == (0.25, 29)


def test_what_a_pickle_cannot_hold_is_said(squares):
    graph = lv.Graph("blobs=track=1")
    frame = copied(graph)(squares[0])
    with pytest.raises(TypeError, match=r"numpy.array\(frame\)"):
        copied(frame)
    graph(squares[0])
    with pytest.warns(lv.FilterWarning, match="starts afresh"):
        copied(graph)
    with pytest.raises(pickle.PicklingError, match="stream"):
        copied(lv.Graph("null", stream=5))


def test_an_error_is_pickled_with_its_rows(video):
    data = Path(video).read_bytes()
    Path("cut.mkv").write_bytes(data[: len(data) * 2 // 3])
    with pytest.raises(lv.Error) as caught:
        lv.measure("cut.mkv", "centroid")
    error = copied(caught.value)
    assert type(error) is lv.Error and str(error) == str(caught.value)
    assert error.rows["x"][:3].tolist() == [10, 12, 14]


@pytest.mark.parametrize(
    "text", ["blobs,drawmarks", "[a]drawmarks;blobs[a]", "null[b];[b]blobs,drawmarks"]
)
def test_a_filter_after_the_last_measurement_finds_its_marks(squares, text):
    assert (numpy.asarray(lv.Graph(text)(squares[0])) != squares[0]).any()
