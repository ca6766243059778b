#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""The README's graph as an expert would write it: PyNvVideoCodec with a decoder for each
engine on its piece of the video, and the three filters in one kernel of CuPy's.

usage: nvcodec_pipeline.py VIDEO ROWS.csv [ENGINES]

It prints the frames and the seconds, which leave out the start of Python and of CUDA.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import cupy
import numpy
import PyNvVideoCodec

BATCH, TILE = 16, 32
SOURCE = r"""
const int TILE = 32, REACH = 5, BLURRED = TILE + 2, READ = BLURRED + 2 * REACH;
__constant__ float taps[] = { .00103f, .0076f, .036f, .10936f, .21301f, .266f,
                              .21301f, .10936f, .036f, .0076f, .00103f };

extern "C" __global__ void measure(const unsigned char *luma, int w, int h,
                                   unsigned long long *all_sums, int frame)
{
    __shared__ float read[READ][READ], across[READ][BLURRED], blurred[BLURRED][BLURRED];
    const int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    unsigned sums[3] = {};

    for (int i = threadIdx.x; i < READ * READ; i += blockDim.x)
        read[i / READ][i % READ] = luma[min(abs(top + i / READ - REACH - 1), h - 1) * w +
                                        min(abs(left + i % READ - REACH - 1), w - 1)];
    __syncthreads();
    for (int i = threadIdx.x; i < READ * BLURRED; i += blockDim.x) {
        float sum = 0;
        for (int k = 0; k <= 2 * REACH; k++)
            sum += taps[k] * read[i / BLURRED][i % BLURRED + k];
        across[i / BLURRED][i % BLURRED] = sum;
    }
    __syncthreads();
    for (int i = threadIdx.x; i < BLURRED * BLURRED; i += blockDim.x) {
        float sum = 0;
        for (int k = 0; k <= 2 * REACH; k++)
            sum += taps[k] * across[i / BLURRED + k][i % BLURRED];
        blurred[i / BLURRED][i % BLURRED] = sum;
    }
    __syncthreads();
    for (int i = threadIdx.x; i < TILE * TILE; i += blockDim.x) {
        const int x = left + i % TILE, y = top + i / TILE;
        float highest = 0;
        for (int k = 0; k < 9; k++)
            highest = fmaxf(highest, blurred[i / TILE + k / 3][i % TILE + k % 3]);
        if (highest < 60.5f && x < w && y < h)
            sums[0] += x, sums[1] += y, sums[2]++;
    }
    for (int k = 0; k < 3; k++) {
        for (int step = 16; step; step /= 2)
            sums[k] += __shfl_down_sync(~0u, sums[k], step);
        if (threadIdx.x % 32 == 0 && sums[k])
            atomicAdd(all_sums + 3 * frame + k, sums[k]);
    }
}
"""


def measure(video: str, first: int, end: int, kernel: Any, sums: Any) -> int:
    stream = cupy.cuda.Stream(non_blocking=True)
    decoder = PyNvVideoCodec.ThreadedDecoder(video, 4 * BATCH, start_frame=first)
    about = decoder.get_stream_metadata()
    size = numpy.int32(about.width), numpy.int32(about.height)
    grid, number = (-(-about.width // TILE), -(-about.height // TILE)), first
    while number < end and (frames := decoder.get_batch_frames(BATCH)):
        for frame in frames[: end - number]:
            luma = numpy.uint64(frame.GetPtrToPlane(0))
            kernel(
                grid, (256,), (luma, *size, sums, numpy.int32(number)), stream=stream
            )
            number += 1
        # The decoder takes the frames back when it is asked for more.
        stream.synchronize()
    decoder.end()
    return number - first


def main(video: str, path: str, engines: str = "7") -> None:
    kernel = cupy.RawKernel(SOURCE, "measure")
    kernel.compile()
    start = time.perf_counter()
    count = PyNvVideoCodec.SimpleDecoder(video).get_stream_metadata().num_frames
    sums = cupy.asarray(numpy.zeros((count, 3), numpy.uint64))
    cuts = [count * i // int(engines) for i in range(int(engines) + 1)]
    with ThreadPoolExecutor(int(engines)) as pool:
        done = sum(
            pool.map(lambda a, b: measure(video, a, b, kernel, sums), cuts, cuts[1:])
        )
    x, y, area = sums.get().T
    rows = numpy.column_stack([range(count), x / area.clip(1), y / area.clip(1), area])
    numpy.savetxt(path, rows, "%.4f", ",", header="frame,x,y,area", comments="")
    print(done, time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
