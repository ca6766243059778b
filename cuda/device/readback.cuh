/*
 * Hands a result to the host by writing it to pinned memory, which is quicker than a copy call.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_DEVICE_READBACK_CUH
#define LFV_CUDA_DEVICE_READBACK_CUH

#include "ptx.cuh"

/* This thread takes the words first, first + step, and so on. */
DEV void read_back(const LFVReadbackArgs &a, int first, int step)
{
    const int words = a.words + (a.count_at ? load_32(a.count_at) * a.each : 0);

    for (int i = first; i < words; i += step) {
        store_64(a.dst + 8 * i, load_volatile_64(a.src + 8 * i));
        if (a.clear)
            store_64(a.src + 8 * i, 0);
    }
}

/*
 * Spares a small result a launch of its own. All threads of all blocks call this last, and the
 * block that arrives last reads back. The counter is a part of the result, and so is cleared with
 * it.
 */
DEV void read_back_in_last_block(const LFVReadbackArgs &a, u64 counter)
{
    threadfence();
    syncthreads();
    if (syncthreads_any(!thread_index() &&
                        atomic_add(counter, 1) + 1 == (u32)(grid_w() * grid_h()))) {
        threadfence();
        read_back(a, thread_index(), block_threads());
    }
}

#endif /* LFV_CUDA_DEVICE_READBACK_CUH */
