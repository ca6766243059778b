/*
 * Hands a result to the host by writing it to pinned memory, which is quicker than a copy call.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "cuda/device/ptx.cuh"

KERNEL(LFV_READBACK_THREADS) readback(const LFVReadbackArgs a)
{
    pdl_wait();
    const int words = a.words + (a.count_at ? load_32(a.count_at) * a.each : 0);

    for (int i = block_x() * LFV_READBACK_THREADS + thread_index(); i < words;
         i += grid_w() * LFV_READBACK_THREADS) {
        store_64(a.dst + 8 * i, load_64(a.src + 8 * i));
        if (a.clear)
            store_64(a.src + 8 * i, 0);
    }
}
