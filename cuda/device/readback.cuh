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
    const u64 src = a.src + block_z() * a.stride, dst = a.dst + block_z() * a.stride;

    for (int i = first; i < words; i += step) {
        store_64(dst + 8 * i, load_volatile_64(src + 8 * i));
        if (a.clear)
            store_64(src + 8 * i, 0);
    }
}

#endif /* LFV_CUDA_DEVICE_READBACK_CUH */
