# SPDX-License-Identifier: LGPL-2.1-or-later
"""The manual's page for Dask, on a cluster of this machine."""

import os
import re
import shutil
import signal
import sys
import time
from pathlib import Path

import dask
import dask_jobqueue  # noqa: F401 (it must add its defaults before a test changes one)
import psutil
import pytest
from distributed import Client

import lavfi_vision as lv

PAGE = (Path(__file__).parents[2] / "doc/cluster.md").read_text()
ONE_MACHINE, SLURM, TRACKING, MEASURING = re.findall(
    r"^```python\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL
)
PATH = list(range(10, 70, 2))


@pytest.fixture
def page():
    """Runs blocks of the page, and keeps their variables."""
    variables = {}

    def run(code):
        exec(code, variables)  # noqa: S102
        return variables

    # The page assumes two GPUs. On a machine with one, Dask would fail to look up the second.
    with dask.config.set({"distributed.diagnostics.nvml": False}):
        yield run
    for name in "client", "cluster":
        if name in variables:
            variables[name].close()


@pytest.fixture
def videos(save, squares):
    """Two good ones of one name, one with a gap in its track, and one that is no video."""
    gap = squares.copy()
    gap[10:18] = 0
    stacks = {"day1/a": squares, "day2/a": squares[::-1], "gap": gap}
    for name, stack in stacks.items():
        Path("videos", name).parent.mkdir(parents=True, exist_ok=True)
        save(f"videos/{name}.mp4", 255 - stack, "gray", "-c:v", "png")
    Path("videos/bad.mp4").write_text("not a video")


def tracked_x(folder):
    lines = Path("results", folder, "track.csv").read_text().splitlines()[1:]
    return [round(float(line.split(",")[3])) for line in lines]


def check_results(got):
    assert tracked_x("day1/a.mp4") == PATH and tracked_x("day2/a.mp4") == PATH[::-1]
    assert [video.name for video in got["doubtful"]] == ["gap.mp4"]
    ((video, error),) = got["failed"].items()
    assert video.name == "bad.mp4" and isinstance(error, lv.Error)


def wait_for(find):
    deadline = time.monotonic() + 120
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


def test_a_bad_file_loses_nothing_else(page, videos, capsys):
    page(ONE_MACHINE)
    got = page(TRACKING)
    check_results(got)
    got["client"].wait_for_workers(2)
    gpus = got["client"].run(os.getenv, "CUDA_VISIBLE_DEVICES")
    assert sorted(gpus.values()) == ["0", "1"]
    capsys.readouterr()
    page(MEASURING)
    assert capsys.readouterr().out.startswith("a.mp4 39.0\na.mp4 39.0\ngap.mp4 ")


def test_a_killed_worker_loses_nothing(page, videos, save, squares):

    long = save("long.mkv", squares.repeat(100, 0))
    with Client(page(ONE_MACHINE)["cluster"]) as client:
        task = client.submit(lv.track, Path(long).resolve(), Path("out").resolve())
        paths = [path.resolve() for path in sorted(Path("videos").rglob("a.mp4"))]
        others = client.map(lv.measure, paths, graph="centroid=invert=1")
        wait_for(Path("out/.unfinished").exists)
        (tracker,) = (
            child
            for child in psutil.Process().children(recursive=True)
            if child.name().startswith("lavfi-vision-t")
        )
        os.kill(tracker.ppid(), signal.SIGKILL)
        assert not Path("out/track.csv").exists()
        assert task.result().rows["x"][::100].round().tolist() == PATH
        assert [rows["x"].tolist() for rows in client.gather(others)] == [
            PATH,
            PATH[::-1],
        ]
    assert not Path("out/.unfinished").exists()


def test_the_jobs_that_slurm_is_given(page, videos, monkeypatch):
    """This sbatch runs a job at once, on this machine."""
    scripts = {
        "sbatch": 'cp "$1" job-$$; setsid sh job-$$ >job-$$.log 2>&1 & echo "Submitted batch job $!"',
        "scancel": 'kill -TERM -"$1"',
    }
    Path("bin").mkdir()
    for name, script in scripts.items():
        Path("bin", name).write_text(f"#!/bin/sh\n{script}\n")
        Path("bin", name).chmod(0o755)
    monkeypatch.setenv("PATH", str(Path("bin").resolve()), prepend=os.pathsep)
    assert shutil.which("sbatch") == str(Path("bin/sbatch").resolve())
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with dask.config.set({"jobqueue.slurm.scheduler-options": loopback}):
        script = page(SLURM)["cluster"].job_script()
    for words in "--gres=gpu:1", "--cpus-per-task=8", "--nthreads 1", sys.executable:
        assert words in script
    check_results(page(TRACKING))
