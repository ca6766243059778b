/*
 * The plain copy against which the benchmark measures everything.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "cuda/device/ptx.cuh"

extern "C" KERNEL(256) plain_copy(u64 dst, u64 src, u32 chunks)
{
    const u64 first = 512 * block_x() + thread_index();
    Words<4> chunk[2] = {};

    UNROLL
    for (int i = 0; i < 2; i++)
        if (first + 256 * i < chunks)
            chunk[i] = load_words<4>(src + 16 * (first + 256 * i));
    UNROLL
    for (int i = 0; i < 2; i++)
        if (first + 256 * i < chunks)
            store_words(dst + 16 * (first + 256 * i), chunk[i]);
}
