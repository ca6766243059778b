/*
 * Hands a result to the host by writing it to pinned memory, which is quicker than a copy call.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_DEVICE_READBACK_CUH
#define LFV_CUDA_DEVICE_READBACK_CUH

#include "plane.cuh"

/* This thread takes the words first, first + step, and so on. */
DEV void copy_to_host(u64 dst, u64 src, int words, bool clear, int first, int step)
{
    for (int i = first; i < words; i += step) {
        store_64(dst + 8 * i, load_volatile_64(src + 8 * i));
        if (clear)
            store_64(src + 8 * i, 0);
    }
}

DEV void read_back(const LFVReadbackArgs &a, int first, int step)
{
    const int words = a.words + (a.count_at.first ? load_32(of_frame(a.count_at)) * a.each : 0);

    copy_to_host(of_frame(a.dst), of_frame(a.src), words, a.clear, first, step);
}

#endif /* LFV_CUDA_DEVICE_READBACK_CUH */
