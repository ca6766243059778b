/*
 * Copies planes.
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
