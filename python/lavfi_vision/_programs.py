# SPDX-License-Identifier: LGPL-2.1-or-later
"""The commands that the wheel brings."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def path_of(name: str) -> str:
    return str(Path(__file__).with_name("bin") / name)


def _run(name: str) -> NoReturn:
    program = path_of(name)
    # Python ignores these, and a program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, [program, *sys.argv[1:]])


def ffmpeg() -> NoReturn:
    _run("ffmpeg")


def track() -> NoReturn:
    _run("lavfi-vision-track")


def find_fastest_device() -> NoReturn:
    _run("cuda-find-fastest-device")
