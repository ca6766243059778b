# SPDX-License-Identifier: LGPL-2.1-or-later
"""measure() and frames() on files."""

import logging
import os
import signal
import threading
from pathlib import Path

import numpy
import pytest
from numpy.testing import assert_array_equal

import lavfi_vision as lv

ENDLESS = "loop=-1:1,gaussian=3,centroid=50"


def test_a_moving_square(video, device):
    rows = lv.measure(video, "dilate=3,centroid=100", device=device)
    assert_array_equal(rows["frame"], range(30))
    assert_array_equal(rows["pts_time"], numpy.arange(30) / 25)
    assert_array_equal(rows["x"], range(10, 70, 2))
    assert set(rows[["y", "area"]].tolist()) == {(20, 121)}


@pytest.mark.parametrize(
    "graph",
    [
        "gaussian=1.5,centroid=100:grid=2x1",
        "blobs=100:count=1:shape=1",
        "gaussian=2,spots=11:track=1",
        "split[a][b];[a][b]blobs=100:intensity=1",
        "hflip,blobs=100:enable=mod(n\\,2)",
        "rotate=n/7,centroid=otsu:weight=intensity",
        "format=grayf32,gaussian=2,centroid=0.3:weight=intensity:grid=2x1",
        "gaussian=2,register=model=affine",
        "gaussian=2,corners=track=1",
        "gaussian=2,piv=window=16",
    ],
)
@pytest.mark.filterwarnings("ignore::lavfi_vision.FilterWarning")
def test_rows_are_those_of_the_command_line(video, ffmpeg, graph):
    ffmpeg("-i", video, "-vf", f"{graph}:stats_file=rows.csv", "-f", "null", "-")
    want = numpy.genfromtxt("rows.csv", delimiter=",", names=True)
    rows = lv.measure(video, graph)
    assert rows.dtype.names == want.dtype.names and len(want) >= 15
    for name in want.dtype.names:
        assert_array_equal(rows[name], want[name], name)


def test_rows_are_copied_with_the_marks(video):
    graph = "split[a][b];[b]centroid=100[marks];[a][marks]copymarks"
    assert_array_equal(lv.measure(video, graph)["x"], range(10, 70, 2))


def test_rows_of_two_kinds_are_not_mixed(video):
    graph = "split[a][b];[a]blobs=attach_table=1[c];[b]centroid[d];[c][d]concat"
    with pytest.raises(lv.Error, match="different columns"):
        lv.measure(video, graph)


def test_a_real_mouse(device):
    folder = Path(os.environ.get("SAMPLES", "/nonexistent"), "tracktor")
    if not folder.is_dir():
        pytest.skip("SAMPLES has no tracktor")
    graph = "gaussian=1.5,dilate=3,centroid=60:invert=1:roi_x=101:roi_y=27:roi_w=416:roi_h=416:roi_shape=ellipse"
    rows = lv.measure(folder / "mouse_video.mp4", graph, device=device, duration=20)
    want = numpy.genfromtxt(folder / "mouse_video_tracked.csv", delimiter=",")[1:]
    want = want[rows["frame"]]
    apart = numpy.hypot(rows["x"] - want[:, 2], rows["y"] - want[:, 3])
    assert len(rows) == 600 and numpy.median(apart) < 1.5


@pytest.mark.parametrize(
    "name",
    ["a b,c;d[e]'f\\.mkv", "12:30.mkv", "-", "%d.mkv", "мышь.mkv", "\udce9.mkv", " x "],
)
def test_any_path(video, name):
    os.rename(video, name)
    for path in (name, Path(name), os.fsencode(name), Path(name).resolve()):
        assert len(lv.measure(path, "centroid")) == 30
    rows = lv.measure(name, f"background=file={lv.quote(name)},centroid")
    assert_array_equal(rows["x"], range(10, 70, 2))


def test_a_format_that_no_gpu_holds(save, squares):
    deep = numpy.stack([squares * numpy.uint16(257)] * 3, -1)
    rows = lv.measure(save("deep.mkv", deep, "rgb48le"), "centroid")
    assert_array_equal(rows["x"], range(10, 70, 2))


def test_pictures_of_16_bits(save, squares, device):
    deep = squares[:3] * numpy.uint16(257) + 1
    save("%d.png", deep, "gray16le", "-c:v", "png")
    frames = lv.frames("%d.png", device=device)
    assert_array_equal([numpy.asarray(frame) for frame in frames], deep)


def test_a_tiff_stack(squares):
    tifffile = pytest.importorskip("tifffile")
    tifffile.imwrite("stack.tif", squares, compression="zlib")
    rows = lv.measure("stack.tif", "centroid", format_opts={"framerate": 10})
    assert_array_equal(rows["pts_time"], numpy.arange(30) / 10)
    assert_array_equal(rows["x"], range(10, 70, 2))


def test_frames_keep_their_pictures_and_objects(video, squares, device):
    frames = list(lv.frames(video, "binarize=100,blobs", device=device, start=1))
    assert [frame.time for frame in frames] == [n / 25 for n in range(25, 30)]
    assert [frame.objects["x"].item() for frame in frames] == [60, 62, 64, 66, 68]
    assert_array_equal([numpy.asarray(f) for f in frames], (squares[25:] > 100) * 255)


def test_the_components_of_yuv(device):
    raw = numpy.random.default_rng(1).integers(0, 256, (1, 9, 8), "u1")
    Path("a.y4m").write_bytes(b"YUV4MPEG2 W8 H6 F25:1 C420\nFRAME\n" + raw.tobytes())
    (frame,) = lv.frames("a.y4m", "convert=nv12", device=device)
    got = [numpy.asarray(component) for component in frame.components]
    assert [each.shape for each in got] == [(6, 8), (3, 4), (3, 4)]
    assert b"".join(each.tobytes() for each in got) == raw.tobytes()
    assert_array_equal(numpy.asarray(frame), got[0])


def test_writing_to_a_picture_does_not_reach_the_decoder(save, squares):
    save("a.avi", squares, "gray", "-c:v", "mpeg4")
    want = [numpy.array(frame) for frame in lv.frames("a.avi")]
    for frame, picture in zip(lv.frames("a.avi"), want, strict=True):
        array = numpy.from_dlpack(frame)
        assert_array_equal(array, picture)
        if array.flags.writeable:
            array[:] = 77


def test_files_of_a_graph_start_anew(video, device):
    for _ in range(2):
        graph = "blobs=stats_file=rows.csv:summary_file=sum.csv"
        assert lv.measure(video, graph, device=device)["frame"][0] == 0
        assert len(Path("rows.csv").read_text().splitlines()) == 31
        assert numpy.genfromtxt("sum.csv", delimiter=",", names=True)["distance"] == 58


def test_a_truncated_file_keeps_its_rows(save, squares, device):
    save("a.avi", squares, "gray", "-c:v", "rawvideo")
    os.truncate("a.avi", os.path.getsize("a.avi") // 2)
    with pytest.raises(lv.Error, match="a.avi") as caught:
        lv.measure("a.avi", "centroid", device=device)
    rows = caught.value.rows
    assert 10 < len(rows) < 16
    assert_array_equal(rows["x"], 10 + 2 * numpy.arange(len(rows)))


@pytest.mark.parametrize(
    ("graph", "options", "kind", "message"),
    [
        ("gausian=2,centroid", {}, lv.Error, "no filter 'gausian'"),
        ("centroid=treshold=2", {}, lv.Error, "centroid.*no option 'treshold'"),
        ("gaussian=999,centroid", {}, lv.Error, "sigma.*out of range"),
        ("gaussian", {}, lv.Error, "measures nothing"),
        ("centroid,split", {}, lv.Error, "one output open, but leaves 2"),
        ("split[a],centroid,nullsink;[a]null", {}, lv.Error, "No frame that was"),
        ("centroid", {"strat": 1}, TypeError, "no option 'strat'"),
        ("centroid", {"start": 99}, lv.Error, "no frame from that start"),
        ("centroid", {"device": "gpu0"}, ValueError, "device: 'gpu0'"),
        ("centroid", {"device": "cuda:99"}, lv.Error, "cannot open cuda:99"),
    ],
)
def test_refusals(video, capfd, graph, options, kind, message):
    with pytest.raises(kind, match=message):
        lv.measure(video, graph, **options)
    assert capfd.readouterr() == ("", "")


def test_a_missing_file():
    with pytest.raises(lv.Error, match="none.mp4.*No such file"):
        lv.measure("none.mp4", "centroid")


def test_warnings_and_the_log(video, caplog):
    with pytest.warns(lv.FilterWarning, match="Nothing was found") as caught:
        rows = lv.measure(video, "centroid=250")
    assert caught[0].filename == __file__
    assert numpy.isnan(rows["x"]).all() and not rows["found"].any()
    with caplog.at_level(logging.INFO, "lavfi_vision"):
        lv.measure(video, "centroid")
    assert "100% of 30 frames" in caplog.text


def test_progress(video, capsys):
    seen = []
    lv.measure(video, "centroid", progress=seen.append)
    assert seen[-1] == (30, pytest.approx(1)) and seen == sorted(seen)
    lv.measure(video, "centroid", progress=True)
    assert capsys.readouterr().err.endswith("100%, 30 frames\n")


@pytest.fixture
def interruptible():
    """A process that a script has started in the background ignores Ctrl-C."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


def test_an_interrupt_ends_an_endless_run(video, device, interruptible):
    def interrupt(_):
        threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
        seen.append(True)

    seen = []
    with pytest.raises(KeyboardInterrupt):
        lv.measure(
            video, ENDLESS, device=device, progress=lambda p: seen or interrupt(p)
        )


def test_other_threads_run_while_a_file_is_read(video):
    """The pipe is written by Python, so with the GIL held this would never end."""
    os.mkfifo("pipe")
    data = Path(video).read_bytes()
    writer = threading.Timer(0.2, Path("pipe").write_bytes, (data,))
    writer.start()
    assert len(lv.measure("pipe", "centroid")) == 30
    writer.join()
