# SPDX-License-Identifier: LGPL-2.1-or-later
"""A GPU, the stream that a graph runs on, and how other streams keep in step with that."""

from __future__ import annotations

import re

from . import _core
from ._errors import Error

# Streams as DLPack numbers them.
DEFAULT_STREAM = 1
NO_STREAM = -1


def parse_device(device: object) -> int | None:
    """The index of a GPU, or None for the CPU. It may be a torch.device."""
    found = re.fullmatch(r"cpu|cuda(?::([0-9]{1,4}))?", str(device).strip().lower())
    if not found:
        raise ValueError(f"device: {device!r} is not 'cpu', 'cuda' or 'cuda:N'")
    return None if found[0] == "cpu" else int(found[1] or 0)


class Gpu:
    def __init__(self, index: int, stream: int = NO_STREAM) -> None:
        """Without a stream, it makes one."""
        self.index = index
        try:
            self.handle, self.stream = _core.open_gpu(index, stream)
        except (OSError, _core.Failure) as error:
            raise Error(f"device: cannot open cuda:{index}: {error}") from None

    def finish(self) -> None:
        _core.gpu_wait(self.handle, NO_STREAM, self.stream)


class Loan:
    """A frame's memory while another stream uses it.

    That stream first waits for the graph. At the end the graph waits for it, since the
    memory goes back to a pool, and the next frame is written there.
    """

    def __init__(self, frame: _core.Frame, gpu: Gpu, stream: int) -> None:
        self._frame, self._gpu, self._stream = frame, gpu, stream
        _core.gpu_wait(gpu.handle, stream, gpu.stream)

    def __del__(self) -> None:
        # Any stream but the default one may have been destroyed by now.
        stream = self._stream if self._stream == DEFAULT_STREAM else NO_STREAM
        _core.gpu_wait(self._gpu.handle, self._gpu.stream, stream)
