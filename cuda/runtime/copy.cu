/*
 * Copies planes: pointwise kernels, laid out as pointwise.cuh shows.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "cuda/device/pointwise.cuh"

KERNEL(LFV_POINTWISE_THREADS) copy_planes(const LFVKernelFrame f)
{
    const PointwiseThread at(f);
    Words<4> chunk[LFV_POINTWISE_ROWS];

    pdl_wait();
    UNROLL
    for (int i = 0; i < LFV_POINTWISE_ROWS; i++)
        chunk[i] = at.load(i);
    UNROLL
    for (int i = 0; i < LFV_POINTWISE_ROWS; i++)
        store_pixels(at.p, at.x, at.y + i * PointwiseThread::STEP, chunk[i]);
}

/* The chunk at byte x of a source row that starts anywhere, from the five words that hold it. */
DEV Words<4> load_shifted_chunk(const Plane &p, int x, int y)
{
    const u64 at = src_at(p, x, y);
    const int skipped = at & 3;
    u32 words[5];
    Words<4> chunk;

    if (x - skipped < p.x0 || x - skipped + 20 > p.x1)
        return load_partial_chunk(at, p.x0 - x, p.x1 - x);
    UNROLL
    for (int i = 0; i < 5; i++)
        words[i] = load_32(at - skipped + 4 * i);
    UNROLL
    for (int i = 0; i < 4; i++)
        chunk.v[i] = funnel_shift_right(words[i], words[i + 1], 8 * skipped);
    return chunk;
}

/* For a source whose chunks are not those of the destination, as in a crop. */
KERNEL(LFV_POINTWISE_THREADS) copy_shifted_planes(const LFVKernelFrame f)
{
    const PointwiseThread at(f);
    Words<4> chunk[LFV_POINTWISE_ROWS];

    pdl_wait();
    if (at.x >= at.p.x1)
        return;
    UNROLL
    for (int i = 0; i < LFV_POINTWISE_ROWS; i++)
        chunk[i] =
            load_shifted_chunk(at.p, at.x, LFV_MIN(at.y + i * PointwiseThread::STEP, at.p.h - 1));
    UNROLL
    for (int i = 0; i < LFV_POINTWISE_ROWS; i++)
        store_pixels(at.p, at.x, at.y + i * PointwiseThread::STEP, chunk[i]);
}
