# SPDX-License-Identifier: LGPL-2.1-or-later
"""lv.track"""

import pickle
from pathlib import Path

import numpy
import pytest

import lavfi_vision as lv


def test_rows_and_summary(video, device):
    rows, summary = lv.track(video, device=device, scale=0.5)
    assert abs(rows["x"] - numpy.arange(10, 70, 2)).max() < 0.01
    assert abs(rows["x_scaled"] - numpy.arange(5, 35)).max() < 0.01
    assert rows["id"].dtype == summary["frames"].dtype == "i8"
    assert summary["distance"].item() == pytest.approx(29, abs=0.01)
    assert Path("squares-track/report.html").exists()


def test_options_as_python_has_them(save, squares):
    name = Path(save("./-two.mkv", numpy.hstack([squares, squares[::-1]])))
    options = {"roi": (0, 0, 96, 96), "arenas": (1, 2), "gain": False, "size": None}
    with pytest.warns(lv.FilterWarning, match="jumps 2 times"):
        rows = lv.track(name, "out", swap=[(10, 0, 1)], video="none", **options).rows
    assert rows[rows["id"] == 0]["region"].tolist() == [1] * 10 + [2] * 20
    assert not Path("out/marked.mp4").exists()


def test_a_doubt_is_a_warning(save, squares):
    squares[10:18] = 0
    with pytest.warns(lv.FilterWarning, match="count is unsteady"):
        tracking = pickle.loads(pickle.dumps(lv.track(save("gap.mkv", squares))))
    assert len(tracking.rows) == 22 and "count is unsteady" in tracking.doubts


def test_failures_are_errors(save, squares, video):
    with pytest.raises(lv.Error, match="nothing convincing was found"):
        lv.track(save("empty.mkv", squares * 0))
    with pytest.raises(lv.Error, match="--count: 'many' is not"):
        lv.track(video, count="many")


@pytest.mark.filterwarnings("ignore::lavfi_vision.FilterWarning")
def test_empty_cells_are_nan(save, squares):
    name = save("half.mkv", numpy.hstack([squares, squares * 0]))
    tables = lv.track(name, "out", roi=(0, 0, 96, 96), arenas=(1, 2), video="none")
    assert b",," in Path("out/summary.csv").read_bytes()
    for table, file in zip(tables, ("out/track.csv", "out/summary.csv")):
        want = numpy.genfromtxt(file, delimiter=",", names=True)
        for column in want.dtype.names:
            numpy.testing.assert_array_equal(table[column], want[column], column)
