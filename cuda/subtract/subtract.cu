/*
 * The difference of two pictures.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/pointwise.cuh"

template <class Sample>
DEV u32 subtract_word(const LFVSubtractArgs &a, u32 x, u32 y)
{
    const int BYTES = sizeof(Sample);
    const int max_value = BYTES == 1 ? 255 : (1u << (a.frame.depth & 31)) - 1;
    u32 out = 0;

    UNROLL
    for (int i = 0; i < 4; i += BYTES) {
        const int shift = 8 * i + (BYTES == 2 ? a.frame.shift : 0);
        const int difference =
            (int)(x >> shift & max_value) - (int)(y >> shift & max_value) + a.offset;

        out |= (u32)LFV_CLIP(difference, 0, max_value) << shift;
    }
    return is_float<Sample> ? as_bits(as_float(x) - as_float(y)) : out;
}

template <class Sample>
DEV void subtract(const LFVSubtractArgs &a)
{
    const PointwiseThread at(a.frame);
    Plane in_place = at.p;
    Words<4> image[LFV_POINTWISE_ROWS], other[LFV_POINTWISE_ROWS];

    in_place.src = in_place.dst;
    in_place.src_pitch = in_place.dst_pitch;
    pdl_wait();
    UNROLL
    for (int i = 0; i < LFV_POINTWISE_ROWS; i++) {
        image[i] = at.load(i, true);
        other[i] = at.load(i);
    }
    UNROLL
    for (int i = 0; i < LFV_POINTWISE_ROWS; i++) {
        UNROLL
        for (int k = 0; k < 4; k++) {
            const u32 x = image[i].v[k], y = other[i].v[k];

            image[i].v[k] = subtract_word<Sample>(a, a.reversed ? y : x, a.reversed ? x : y);
        }
        store_pixels(in_place, at.x, at.y + i * PointwiseThread::STEP, image[i]);
    }
}

KERNEL_INSTANCE(subtract, u8, u8, LFV_POINTWISE_THREADS, LFVSubtractArgs)
KERNEL_INSTANCE(subtract, u16, u16, LFV_POINTWISE_THREADS, LFVSubtractArgs)
KERNEL_INSTANCE(subtract, f32, f32, LFV_POINTWISE_THREADS, LFVSubtractArgs)
