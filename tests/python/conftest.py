# SPDX-License-Identifier: LGPL-2.1-or-later
"""These tests are of the installed wheel, and use its commands from the PATH."""

import functools
import subprocess

import numpy
import pytest

import lavfi_vision as lv


@functools.cache
def has_gpu():
    try:
        lv.Graph("null", device="cuda")(numpy.zeros((1, 1), "u1"))
    except lv.Error as error:
        assert "cannot open cuda:0" in str(error)
        return False
    return True


@pytest.fixture
def gpu():
    if not has_gpu():
        pytest.skip("no GPU")


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    if request.param == "cuda":
        request.getfixturevalue("gpu")
    return request.param


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def squares():
    """In frame n, a square of 9x9 and level 200 has its centre at (10 + 2 n, 20)."""
    stack = numpy.zeros((30, 48, 96), "u1")
    for n, picture in enumerate(stack):
        picture[16:25, 6 + 2 * n : 15 + 2 * n] = 200
    return stack


@pytest.fixture
def ffmpeg():
    def run(*arguments, data=b""):
        command = ["lavfi-vision-ffmpeg", "-y", "-v", "error", *map(str, arguments)]
        return subprocess.check_output(command, input=data)

    return run


@pytest.fixture
def save(ffmpeg):
    """Writes a stack without loss, at 25 frames a second."""

    def run(name, stack, pix_fmt="gray", *options):
        size = f"{stack.shape[2]}x{stack.shape[1]}"
        source = ["-f", "rawvideo", "-pix_fmt", pix_fmt, "-s", size, "-i", "-"]
        ffmpeg(*source, *(options or ["-c:v", "ffv1"]), name, data=stack.tobytes())
        return name

    return run


@pytest.fixture
def video(save, squares):
    return save("squares.mkv", squares)
