# SPDX-License-Identifier: LGPL-2.1-or-later
"""The build backend: setuptools, and then auditwheel, so that every wheel stands alone."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from setuptools import build_meta

build_sdist = build_meta.build_sdist
prepare_metadata_for_build_wheel = build_meta.prepare_metadata_for_build_wheel


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    libraries = Path("build/redistributable/root/usr/lib/lavfi-vision/lib").resolve()
    with tempfile.TemporaryDirectory() as scratch:
        plain = Path(scratch, build_meta.build_wheel(scratch, config_settings))
        subprocess.run(
            ["auditwheel", "repair", "--wheel-dir", Path(scratch, "repaired"), plain],
            env=os.environ | {"LD_LIBRARY_PATH": str(libraries)},
            check=True,
        )
        (repaired,) = Path(scratch, "repaired").iterdir()
        shutil.move(repaired, Path(wheel_directory, repaired.name))
    return repaired.name
