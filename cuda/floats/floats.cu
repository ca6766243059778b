/*
 * Lets the kernels for integers measure a float picture (vision/floats/floats.h). float_range finds
 * its lowest and highest value, as maxima of whole numbers that rise with the floats, so that
 * integer atomics serve. The host chooses a scale from those, quantize writes the levels on that
 * scale, and dequantize turns a mask or a preview back into floats.
 *
 * In each, a thread takes one column of LFV_FLOATS_ROWS pixels, and loads them all before it uses
 * any.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/plane.cuh"

/* Calls visit(sample, x, y) for each of the thread's pixels. */
template <int BYTES, class Visit>
DEV void for_own_pixels(const LFVFloatsArgs &a, Visit &visit)
{
    const int x = block_x() * LFV_FLOATS_THREADS + thread_index(),
              top = block_y() * LFV_FLOATS_ROWS;
    u32 sample[LFV_FLOATS_ROWS];

    pdl_wait();
    if (x >= a.w)
        return;
    UNROLL
    for (int i = 0; i < LFV_FLOATS_ROWS; i++) {
        const u64 at = a.src + (u64)LFV_MIN(top + i, a.h - 1) * a.src_pitch + BYTES * x;

        sample[i] = BYTES == 4 ? load_32(at) : load_16(at);
    }
    UNROLL
    for (int i = 0; i < LFV_FLOATS_ROWS; i++)
        if (top + i < a.h)
            visit(sample[i], x, top + i);
}

/* The first three members of an LFVRangeRanks. */
struct Range {
    u32 term[3];

    METHOD void operator()(u32 bits, int, int)
    {
        const bool is_finite = lfv_bits_are_finite(bits);

        term[0] = LFV_MAX(term[0], is_finite ? ~lfv_float_rank(bits) : 0);
        term[1] = LFV_MAX(term[1], is_finite ? lfv_float_rank(bits) : 0);
        term[2] |= !is_finite;
    }
};

/* Few warps have anything new to add, and a look first spares the others a queue of atomics. */
KERNEL(LFV_FLOATS_THREADS) float_range(const LFVFloatsArgs a)
{
    Range range = {};
    u32 own = 0;

    for_own_pixels<4>(a, range);
    UNROLL
    for (int i = 0; i < 3; i++) {
        const u32 most = warp_max(range.term[i]);

        own = lane_index() == i ? most : own;
    }
    if (own && own > load_volatile(a.dst + 4 * lane_index()))
        atomic_max(a.dst + 4 * lane_index(), own);
}

template <class Sample>
struct Quantize {
    const LFVFloatsArgs &a;

    METHOD void operator()(u32 bits, int x, int y) const
    {
        const u64 at = a.dst + (u64)y * a.dst_pitch + sizeof(Sample) * x;

        if (sizeof(Sample) == 1)
            store_8(at, lfv_level_of_float(&a.scale, bits));
        else
            store_16(at, lfv_level_of_float(&a.scale, bits));
    }
};

template <class Sample>
DEV void quantize(const LFVFloatsArgs &a)
{
    const Quantize<Sample> visit = { a };

    for_own_pixels<4>(a, visit);
}

KERNEL_INSTANCE(quantize, u8, u8, LFV_FLOATS_THREADS, LFVFloatsArgs)
KERNEL_INSTANCE(quantize, u16, u16, LFV_FLOATS_THREADS, LFVFloatsArgs)

struct Dequantize {
    const LFVFloatsArgs &a;

    METHOD void operator()(u32 level, int x, int y) const
    {
        store_32(a.dst + (u64)y * a.dst_pitch + 4 * x, as_bits(lfv_float_of_level(level)));
    }
};

KERNEL(LFV_FLOATS_THREADS) dequantize(const LFVFloatsArgs a)
{
    const Dequantize visit = { a };

    for_own_pixels<2>(a, visit);
}
