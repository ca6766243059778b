# SPDX-License-Identifier: LGPL-2.1-or-later
"""Graphs on arrays in host memory."""

import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_array_equal

import lavfi_vision as lv


class OnlyDLPack:
    def __init__(self, array):
        self.__dlpack__ = array.__dlpack__
        self.__dlpack_device__ = array.__dlpack_device__


def noise(shape, dtype):
    return numpy.random.default_rng(5).integers(0, 256, shape).astype(dtype)


def dilated(array):
    padded = numpy.pad(array, [(1, 1), (1, 1), (0, 0)][: array.ndim], "edge")
    return sliding_window_view(padded, (3, 3), (0, 1)).max((-2, -1))


@pytest.mark.parametrize("wrap", [numpy.asarray, OnlyDLPack])
@pytest.mark.parametrize(
    ("shape", "dtype"),
    [((37, 53), "u1"), ((37, 53), "u2"), ((1, 1), "f4"), ((9, 7, 4), "u1")],
)
def test_a_dilation(wrap, shape, dtype, device):
    array = noise(shape, dtype)
    frame = lv.Graph("dilate=3:planes=15", device=device)(wrap(array))
    got = numpy.from_dlpack(frame)
    assert got.dtype == array.dtype
    assert_array_equal(got, dilated(array))


@pytest.mark.parametrize("graph", ["dilate=3", "hflip,dilate=3,hflip"])
@pytest.mark.parametrize(
    "change",
    [
        lambda a: a[3:30:2, 5:41],
        lambda a: a[::-1],
        lambda a: a.astype(">u2"),
        lambda a: numpy.frombuffer(b"x" + a.tobytes(), "u2", offset=1).reshape(a.shape),
        lambda a: numpy.frombuffer(a.tobytes(), "u2").reshape(a.shape),
        lambda a: numpy.dstack([a, a[::-1], a * 3]),
        lambda a: numpy.dstack([a, a[::-1], a * 3])[..., ::-1],
        lambda a: numpy.dstack([a, a[::-1], a * 3])[..., 1],
        lambda a: a.T,
        lambda a: a[::2, ::-3],
        lambda a: numpy.broadcast_to(a[0], a.shape),
        lambda a: a.astype("i8"),
        lambda a: numpy.asfortranarray(a, ">i4"),
    ],
)
def test_arrays_as_people_have_them(graph, change):
    array = change(noise((37, 53), "u2") * 199)
    before = array.copy()
    assert_array_equal(numpy.from_dlpack(lv.Graph(graph)(array)), dilated(before))
    assert_array_equal(array, before)


def test_the_order_of_colours(device):
    array = numpy.zeros((4, 4, 3), "u1")
    array[1, 2, 0] = 255
    for pix_fmt, gray in ((None, 76), ("bgr24", 29)):
        graph = lv.Graph("centroid=0:weight=intensity", pix_fmt=pix_fmt, device=device)
        assert graph(array).objects["mass"].item() == gray


def test_ids_last_from_call_to_call(squares, device):
    squares[10:, 2:8, 2:8] = 255
    with lv.Graph("blobs=otsu:summary_file=sum.csv", rate=10, device=device) as graph:
        last = [graph(picture).objects for picture in squares][-1]
    assert sorted(last[["id", "x", "pts_time"]].tolist()) == [
        (0, 68, 2.9),
        (1, 4.5, 2.9),
    ]
    summary = numpy.genfromtxt("sum.csv", delimiter=",", names=True)
    assert summary["distance"].tolist() == [58, 0]
    with pytest.raises(ValueError, match="closed"):
        graph(squares[0])


def test_more_objects_than_a_record_holds(device):
    array = numpy.zeros((400, 400), "u1")
    array[::4, ::4] = 255
    rows = lv.Graph("blobs=max_blobs=20000", device=device)(array).objects
    assert_array_equal(rows[["y1", "x1"]].tolist(), numpy.argwhere(array))


def test_a_stack_through_filters_that_drop_and_delay(squares, device):
    graph = "select=not(mod(n\\,10)),centroid=async_depth=4"
    for source in (squares, iter(squares)):
        assert lv.measure(source, graph, device=device)["x"].tolist() == [10, 30, 50]
    times = [frame.time for frame in lv.frames(squares, graph, device=device, rate=5)]
    assert times == [0, 2, 4]
    with pytest.raises(lv.Error, match="no frame for this array"):
        lv.Graph("select=0")(squares[0])
    for picture in (squares[0], numpy.zeros((9, 9, 3), "u1")):
        with pytest.raises(ValueError, match="one picture"):
            lv.measure(picture, "centroid")


def test_a_buffer_may_be_filled_again(squares, device):
    def camera():
        buffer = squares[0].copy()
        for buffer[:] in squares:
            yield buffer

    rows = lv.measure(camera(), "fps=1,centroid", device=device)
    assert rows["x"].tolist() == list(range(10, 70, 2))


def test_memory_lasts_as_long_as_any_view(squares):
    array = squares[0].copy()
    alive = weakref.ref(array)
    with lv.Graph("centroid") as graph:
        view = numpy.from_dlpack(graph(array))
        graph(array).__dlpack__()
    assert numpy.shares_memory(view, array) and not view.flags.writeable
    del array
    assert alive() is not None and view.sum() == 81 * 200
    del view
    assert alive() is None


def test_a_copy_on_request(squares):
    frame = lv.Graph("centroid")(squares[0])
    copy = numpy.array(frame)
    assert not numpy.shares_memory(copy, squares) and (copy == squares[0]).all()
    with pytest.raises(BufferError, match="only to the CPU"):
        frame.__dlpack__(dl_device=(2, 0))


def test_pictures_that_no_array_holds(squares):
    with pytest.raises(BufferError, match="pal8"):
        numpy.from_dlpack(lv.Graph("format=pal8")(squares[0]))
    colours = noise((5, 6, 3), "u1")
    frame = lv.Graph("format=gbrp")(colours)
    with pytest.raises(BufferError, match="frame.components"):
        numpy.from_dlpack(frame)
    assert_array_equal(numpy.dstack(frame.components), colours)
    with pytest.raises(lv.Error, match="No filter such as centroid"):
        _ = frame.objects


@pytest.mark.parametrize(
    ("array", "kind", "message"),
    [
        (numpy.zeros((4, 4), "c8"), TypeError, "dtype: .* complex64"),
        (OnlyDLPack(numpy.full((4, 4), -1, "i2")), ValueError, "from -1 to -1"),
        (numpy.full((4, 4), 65536), ValueError, "to 65536, but levels"),
        (numpy.full((4, 4), 1e39), ValueError, "too large for float32"),
        (numpy.ma.masked_all((4, 4), "u1"), ValueError, "masked pixels"),
        (numpy.zeros((4, 4, 3)), ValueError, "colour picture must have integers"),
        ([[1]], TypeError, "list"),
        (numpy.zeros((2, 8, 8), "u1"), ValueError, r"shape: \(2, 8, 8\)"),
        (numpy.zeros((0, 4), "u1"), ValueError, "shape"),
        (numpy.zeros((), "u1"), ValueError, "shape"),
        (numpy.zeros((4, 4), "f4"), lv.Error, "grayf32"),
        (numpy.zeros((1, 20000), "u1"), lv.Error, "16384"),
    ],
)
def test_a_refused_array_leaves_the_graph_usable(squares, array, kind, message):
    graph = lv.Graph("median,centroid")
    with pytest.raises(kind, match=message):
        graph(array)
    assert graph(squares[0]).objects["x"].item() == 10
    with pytest.raises(ValueError, match="95x48 gray on the CPU, but the first"):
        graph(squares[0, :, 1:])


@pytest.mark.parametrize(
    "pix_fmt", ["gray16", "rgb24", "nv12", "pal8", "grey", "monob"]
)
def test_a_format_must_fit_the_array(squares, pix_fmt):
    with pytest.raises(ValueError, match=f"pix_fmt: .*{pix_fmt}"):
        lv.Graph("null", pix_fmt=pix_fmt)(squares[0])


def test_threads_get_their_own_results_and_messages(squares, device):
    shared = lv.Graph("gaussian,centroid", device=device)

    def work(n):
        with pytest.raises(lv.Error) as caught:
            lv.Graph(f"centroid=bad{n}", device=device)(squares[n])
        assert str(caught.value).count("'bad") == 1 and f"'bad{n}'" in str(caught.value)
        return shared(squares[n]).objects["x"].item()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(30))) == list(range(10, 70, 2))


def test_one_picture_with_a_channel_axis_is_no_stack(squares):
    picture = squares[0, :, :, None]
    assert lv.measure([picture], "centroid")["x"].tolist() == [10]
    with pytest.raises(ValueError, match="is one picture"):
        lv.measure(picture, "centroid")


def test_no_picture_has_negative_strides(squares):
    for text, array in (("vflip", squares[0]), ("centroid", squares[0, ::-1])):
        picture = numpy.from_dlpack(lv.Graph(text)(array))
        assert min(picture.strides) > 0
        assert numpy.array_equal(picture, squares[0, ::-1])


@pytest.mark.parametrize("unit", [1e-12, 0.37, 3e15])
def test_floats_are_measured_in_their_own_units(squares, device, unit):
    stack = (squares[:2] * unit - unit).astype("f4")
    text = f"centroid={unit * 100}:weight=intensity".replace("+", "")
    rows = lv.measure(stack, text, device=device)
    assert rows["x"].tolist() == [10, 12]
    assert rows["mass"] / unit == pytest.approx(81 * 199, rel=1e-4)
    assert rows["threshold"] / unit == pytest.approx(100)


@pytest.mark.parametrize(
    "change",
    [
        lambda a: a,
        lambda a: a[::-3, 2:, 1:],
        lambda a: a.astype(">u2"),
        lambda a: numpy.broadcast_to(a[5], a.shape),
        lambda a: a[..., None],
        lambda a: numpy.asfortranarray(a, "i4"),
    ],
)
def test_a_stack_of_several_batches(change, device):
    stack = change(noise((101, 9, 17), "u1"))
    rows = lv.measure(stack, "dilate=3,centroid=250", device=device)
    areas = [(dilated(picture) > 250).sum() for picture in stack]
    assert rows["area"].tolist() == areas
    assert rows["frame"].tolist() == rows["pts_time"].tolist() == [*range(len(stack))]


def test_a_command_meets_its_frame_of_a_stack():
    stack = numpy.zeros((40, 8, 8), "u1")
    stack[:, 3, 3:5] = 100, 250
    rows = lv.measure(stack, "sendcmd='7 centroid threshold 200',centroid=50")
    assert rows["area"].tolist() == [2] * 7 + [1] * 33


def test_motion_is_measured_though_the_buffer_is_used_again(device):
    texture = numpy.random.default_rng(1).integers(0, 256, (80, 80), "u1")
    buffer = numpy.empty((64, 64), "u1")
    graphs = [
        lv.Graph(text, device=device)
        for text in ("register", "match=x=20:y=20:w=9:h=9", "piv=32:overlap=0")
    ]
    for shift in 0, 3:
        buffer[:] = texture[8:72, 8 - shift : 72 - shift]
        moved, found, flow = (graph(buffer).objects for graph in graphs)
    assert moved["found"] == 1 and abs(moved["dx"] - 3) < 0.02
    assert (found["x"], found["y"], found["score"]) == (27, 24, 1)
    assert len(flow) == 4 and flow["valid"].all() and abs(flow["u"] - 3).max() < 0.05


def test_colours_may_come_first(device):
    planes = numpy.random.default_rng(4).integers(0, 256, (3, 20, 30), "u1")
    want = numpy.maximum(planes[:, :, :-2], planes[:, :, 1:-1])
    want = numpy.maximum(want, planes[:, :, 2:])
    interleaved = planes.transpose(1, 2, 0).copy().transpose(2, 0, 1)
    for array in planes, interleaved:
        out = numpy.from_dlpack(lv.Graph("dilate=3x1", device=device)(array))
        assert_array_equal(out[:, :, 1:-1], want)


def test_labels_and_corners(device, squares):
    rows = lv.measure(squares[:2], "blobs=labels=1", device=device)
    assert rows[["id", "area", "x"]].tolist() == [(200, 81, 10), (200, 81, 12)]
    rows = lv.measure(squares[:2], "corners=4:track=1:window=9", device=device)
    assert rows["id"].tolist() == [0, 1, 2, 3] * 2
    assert numpy.allclose(rows["x"][4:] - rows["x"][:4], 2, atol=0.05)
