# SPDX-License-Identifier: LGPL-2.1-or-later
"""Builds FFmpeg with the filters, and the Python package on top of it."""

import re
import shutil
import subprocess
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

WORK = Path("build/redistributable").resolve()
PREFIX = WORK / "root/usr/lib/lavfi-vision"


class BuildWithFFmpeg(build_ext):
    def run(self) -> None:
        package = Path(self.build_lib, "lavfi_vision")
        subprocess.run(["build-aux/build-redistributable", WORK], check=True)
        super().run()
        shutil.copytree(WORK / "licenses", package / "licenses", dirs_exist_ok=True)
        shutil.copytree(PREFIX / "bin", package / "bin", dirs_exist_ok=True)


core = Extension(
    "lavfi_vision._core",
    sorted(str(path) for path in Path("python/core").glob("*.c")),
    depends=["python/core/core.h", str(PREFIX / "lib/libavfilter.so")],
    include_dirs=[
        str(PREFIX / "include"),
        str(WORK / "source/build/nv-codec-headers/include"),
    ],
    library_dirs=[str(PREFIX / "lib")],
    libraries=["avfilter", "avformat", "avutil", "swscale", "dl"],
    extra_compile_args=["-std=gnu17", "-Wall", "-fvisibility=hidden", "-g0"],
    py_limited_api=True,
)

setup(
    version=re.findall(r"AC_INIT\(.*\[(.*)\]", Path("configure.ac").read_text())[0],
    ext_modules=[core],
    cmdclass={"build_ext": BuildWithFFmpeg},
    options={
        "build": {"build_base": str(WORK / "python")},
        "bdist_wheel": {"py_limited_api": "cp310"},
    },
)
