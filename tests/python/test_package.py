# SPDX-License-Identifier: LGPL-2.1-or-later
"""What the wheel holds, its commands, its neighbours, and the manual's examples."""

import importlib.metadata
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy
import pytest

import lavfi_vision as lv

PROJECT = Path(__file__).parents[2]


def shell(command):
    return subprocess.check_output(command, shell=True, text=True)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The main job, by the wheel's commands. Gives the folder, and what was printed."""
    folder = tmp_path_factory.mktemp("demo")
    (folder / "bin").mkdir()
    (folder / "bin/ffmpeg").symlink_to(shutil.which("lavfi-vision-ffmpeg"))
    return folder, shell(f"PATH={folder}/bin:$PATH {PROJECT}/tools/demo/track {folder}")


def test_the_main_job(demo):
    folder, printed = demo
    assert float(re.search(r"mean ([0-9.]+) px", printed)[1]) < 0.3
    assert len(list(lv.frames(folder / "marked.mp4"))) == 150
    lines = (folder / "track.csv").read_text().splitlines()
    shell(re.search(r"^\S*ffmpeg -lavfi .*", printed, re.MULTILINE)[0])
    repeated = (folder / "repeated-track.csv").read_text().splitlines()
    assert repeated == [line.rsplit(",", 1)[0] for line in lines]


def test_what_is_inside():
    assert "Lesser General Public" in shell("lavfi-vision-ffmpeg -v 0 -L")
    assert " gaussian_cuda " in shell("lavfi-vision-ffmpeg -v 0 -filters")
    version = importlib.metadata.version("lavfi-vision")
    assert lv.__version__ == version
    assert version in shell("cuda-find-fastest-device --version")
    assert [r[:5] for r in importlib.metadata.requires("lavfi-vision")] == ["numpy"]
    files = " ".join(map(str, importlib.metadata.files("lavfi-vision")))
    assert "_core.abi3.so" in files and "py.typed" in files
    assert re.search(r"libavfilter-[0-9a-f]{8}", files)
    assert not re.search("x264|jbig", files)
    # Any other library that came in would need its licence and its source too.
    assert all(
        re.match("libav|libsw", name) for name in re.findall(r"\.libs/(\S+)", files)
    )


@pytest.mark.parametrize("order", ["lavfi_vision, av, cv2", "cv2, av, lavfi_vision"])
def test_one_process_with_pyav_and_opencv(video, order):
    pytest.importorskip("av")
    pytest.importorskip("cv2")
    program = f"""
import {order}
graph = lavfi_vision.Graph("centroid", pix_fmt="bgr24")
capture = cv2.VideoCapture("{video}")
for frame in av.open("{video}").decode(video=0):
    pictures = frame.to_ndarray(format="bgr24"), capture.read()[1]
    print(*(graph(picture).objects["x"].item() for picture in pictures))
"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.splitlines() == [f"{x}.0 {x}.0" for x in range(10, 70, 2)]


def run_page(name, demo):
    shutil.copy(demo[0] / "clip.mp4", "arena.mp4")
    page = (PROJECT / name).read_text()
    variables = {}
    for code in re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        exec(code, variables)  # noqa: S102
    return variables


def true_path():
    turn = 2 * numpy.pi * numpy.arange(150) / 150
    return numpy.round([320 + 230 * numpy.sin(turn), 180 + 110 * numpy.sin(2 * turn)])


@pytest.mark.parametrize("page", ["README.md", "doc/python.md"])
def test_the_first_examples(demo, page):
    rows = run_page(page, demo)["rows"]
    assert abs([rows["x"], rows["y"]] - true_path()).max() < 1


def test_the_tutorial(demo):
    shell(f"PATH={demo[0]}/bin:$PATH {PROJECT}/doc/pictures/tutorial/make .")
    pictures = {path.name for path in (PROJECT / "doc/pictures/tutorial").glob("*.png")}
    assert pictures and pictures <= {path.name for path in Path().glob("*.png")}
    for name in "arena-track/track.csv", "mine.csv":
        rows = numpy.genfromtxt(name, delimiter=",", names=True)
        assert abs([rows["x"], rows["y"]] - true_path()).max() < 1
    distance = 0.1 * numpy.hypot(*numpy.diff(true_path())).sum()
    printed = re.search(r"It ran (\d+) cm", Path("printed.txt").read_text())
    assert float(printed[1]) == pytest.approx(distance, abs=1)
    assert printed[0] in (PROJECT / "doc/tutorial.md").read_text()


def test_the_page_for_applications(demo):
    for package in ("av", "movement", "pandas", "trackpy"):
        pytest.importorskip(package)
    shutil.copy(PROJECT / "tests/data/records-v1.h264", "marked.h264")
    got = run_page("doc/applications.md", demo)
    steps = numpy.hypot(*numpy.diff(true_path()))
    assert got["distance"].item() == pytest.approx(steps.sum(), 0.01)
    assert got["length"].item() == pytest.approx(steps.sum(), 0.01)
    assert got["displacement"].iloc[0, 0] == pytest.approx((steps**2).mean(), 0.02)
    assert sorted(record[18] for record in got["records"]) == [1, 2]
