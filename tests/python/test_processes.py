# SPDX-License-Identifier: LGPL-2.1-or-later
"""What belongs to the whole process: its locale, its forks and its memory."""

import os
import subprocess
import sys

PRELUDE = """
import numpy, lavfi_vision as lv
picture = numpy.zeros((512, 512), "u1")
picture[10, 20:22] = 255
"""


def run(code, **environment):
    command = [sys.executable, "-c", PRELUDE + code]
    subprocess.run(command, check=True, timeout=100, env=os.environ | environment)


def test_a_locale_with_a_decimal_comma(device):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE"], check=True)
    code = f"""
import locale
locale.setlocale(locale.LC_ALL, "de_DE")
graph = "gaussian=1.5,centroid=5.5"
rows = lv.measure([picture[:32, :32]] * 2, graph, rate=2.5, device="{device}")
assert rows[["pts_time", "x"]].tolist() == [(0, 20.5), (0.4, 20.5)], rows
assert locale.str(1.5) == "1,5"
"""
    run(code, LOCPATH=os.getcwd())


def test_a_fork_makes_its_own_graphs():
    run("""
import gc, multiprocessing
graph = lv.Graph("gaussian=2,centroid=5:stats_file=rows.csv")
frames = lv.frames([picture] * 2, "gaussian=2")
graph(picture), next(frames)

def work():
    global graph, frames
    for use in (lambda: graph(picture), lambda: next(frames)):
        try:
            use()
            raise SystemExit(1)
        except RuntimeError as error:
            assert "fork" in str(error)
    graph.close()
    del graph, frames
    gc.collect()
    assert lv.Graph("gaussian=2,centroid=5")(picture).objects["x"] == 20.5

child = multiprocessing.get_context("fork").Process(target=work, daemon=True)
child.start()
child.join(30)
assert child.exitcode == 0, child.exitcode
assert graph(picture).objects["frame"] == 1
assert len(open("rows.csv").readlines()) == 3
""")


def test_memory_does_not_grow_with_the_files_written():
    """Each graph has 256 tracks and as many rows in its summary, or 100 KB."""
    run("""
import resource
dots = numpy.zeros((64, 64), "u1")
dots[::4, ::4] = 255

def peak_after(numbers):
    for n in numbers:
        lv.measure([dots], f"blobs=stats_file={n}.csv:summary_file={n}-sums.csv")
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

before = peak_after(range(100))
growth = peak_after(range(100, 600)) - before
assert growth < 5000, f"{growth} KB"
""")
