/*
 * Blending: a pointwise map of two pictures, laid out as pointwise.cuh shows.
 *
 * A thread chooses the mode once for all of its words. Where the channels of a plane differ in mode
 * or opacity, it blends whole words once for each group of channels, and keeps that group's bits.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/blend/modes.h"
#include "args.h"
#include "cuda/device/pointwise.cuh"

template <class Sample>
struct Blend {
    const LFVBlendArgs &args;
    const u32 max_value, shift;

    /* Sets each level of out to map(top, bottom, out), of the levels in the same place. */
    template <class Map>
    METHOD void map_levels(ThreadWords &out, const ThreadWords &top, const ThreadWords &bottom,
                           Map map) const
    {
        UNROLL
        for (int i = 0; i < LFV_COUNT(out); i++) {
            u32 word = 0;

            UNROLL
            for (int bit = 0; bit < 32; bit += 8 * sizeof(Sample)) {
                const int at = bit + shift;

                word |= map(level_in<Sample>(top[i], bit, shift, max_value),
                            level_in<Sample>(bottom[i], bit, shift, max_value),
                            level_in<Sample>(out[i], bit, shift, max_value))
                        << at;
            }
            out[i] = word;
        }
    }

    template <int MODE>
    struct Mode {
        u32 max_value;

        METHOD u32 operator()(u32 top, u32 bottom, u32) const
        {
            return lfv_blend(MODE, top, bottom, max_value);
        }
    };

    struct Fade {
        LFVBlendGroup group;

        METHOD u32 operator()(u32 top, u32 bottom, u32 blended) const
        {
            return lfv_blend_fade(group.mode, top, bottom, blended, group.opacity);
        }
    };

    METHOD void operator()(ThreadWords *words, int plane) const
    {
        ThreadWords &top = words[0], &bottom = words[1];

        NO_UNROLL
        for (int g = 0; g < 4 && args.group[plane][g].mask; g++) {
            const LFVBlendGroup group = args.group[plane][g];
            ThreadWords out = {};

            /* Else the levels of bottom would be unpacked before the loop, into a register each. */
            UNROLL
            for (int i = 0; i < LFV_COUNT(bottom); i++)
                bottom[i] = opt_barrier(bottom[i]);
#define CASE(name, number)                                                 \
    case LFV_BLEND_##name:                                                 \
        map_levels(out, top, bottom, Mode<LFV_BLEND_##name>{ max_value }); \
        break;
            switch (group.mode) {
                LFV_BLEND_MODES(CASE)
            }
            if (group.opacity < 1)
                map_levels(out, top, bottom, Fade{ group });
            UNROLL
            for (int i = 0; i < LFV_COUNT(top); i++)
                top[i] = (top[i] & ~group.mask) | (out[i] & group.mask);
        }
    }
};

template <class Sample>
DEV void blend(const LFVBlendArgs &a)
{
    const LFVKernelFrame &f = a.inputs.frame;

    map_inputs<2>(a.inputs,
                  Blend<Sample>{ a, (u32)max_value_of<Sample>(f), (u32)shift_of<Sample>(f) });
}

KERNEL_INSTANCE(blend, u8, u8, LFV_POINTWISE_THREADS, LFVBlendArgs)
KERNEL_INSTANCE(blend, u16, u16, LFV_POINTWISE_THREADS, LFVBlendArgs)
