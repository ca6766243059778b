/*
 * The readback of a result, as a kernel of its own.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "cuda/device/readback.cuh"

KERNEL(LFV_READBACK_THREADS) readback(const LFVReadbackArgs a)
{
    pdl_wait();
    read_back(a, block_x() * LFV_READBACK_THREADS + thread_index(),
              grid_w() * LFV_READBACK_THREADS);
}
