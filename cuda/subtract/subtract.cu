/*
 * The difference of two pictures: a pointwise kernel.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/pointwise.cuh"

template <class Sample>
struct Subtract {
    int max_value, shift, offset;

    METHOD u32 word(u32 x, u32 y) const
    {
        u32 out = 0;

        UNROLL
        for (int bit = 0; bit < 32; bit += 8 * sizeof(Sample)) {
            const int at = bit + shift;
            const int difference = (int)level_in<Sample>(x, bit, shift, max_value) -
                                   (int)level_in<Sample>(y, bit, shift, max_value) + offset;

            out |= (u32)LFV_CLIP(difference, 0, max_value) << at;
        }
        return is_float<Sample> ? as_bits(as_float(x) - as_float(y)) : out;
    }

    METHOD void operator()(ThreadWords *words, int) const
    {
        UNROLL
        for (int i = 0; i < LFV_COUNT(*words); i++)
            words[0][i] = word(words[0][i], words[1][i]);
    }
};

template <class Sample>
DEV void subtract(const LFVSubtractArgs &a)
{
    const LFVKernelFrame &f = a.inputs.frame;

    map_inputs<2>(a.inputs,
                  Subtract<Sample>{ max_value_of<Sample>(f), shift_of<Sample>(f), a.offset });
}

KERNEL_INSTANCE(subtract, u8, u8, LFV_POINTWISE_THREADS, LFVSubtractArgs)
KERNEL_INSTANCE(subtract, u16, u16, LFV_POINTWISE_THREADS, LFVSubtractArgs)
KERNEL_INSTANCE(subtract, f32, f32, LFV_POINTWISE_THREADS, LFVSubtractArgs)
