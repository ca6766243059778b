/*
 * A masked merge: a pointwise map of three pictures, laid out as pointwise.cuh shows.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/maskedmerge/maskedmerge.h"
#include "cuda/device/pointwise.cuh"

template <class Sample>
struct Merge {
    const LFVKernelFrame &f;

    METHOD void operator()(ThreadWords *words, int) const
    {
        const int max_value = max_value_of<Sample>(f), shift = shift_of<Sample>(f);

        UNROLL
        for (int i = 0; i < LFV_COUNT(*words); i++) {
            u32 out = 0;

            UNROLL
            for (int bit = 0; bit < 32; bit += 8 * sizeof(Sample))
                out += lfv_masked_merge(level_in<Sample>(words[0][i], bit, shift, max_value),
                                        level_in<Sample>(words[1][i], bit, shift, max_value),
                                        level_in<Sample>(words[2][i], bit, shift, max_value),
                                        sizeof(Sample) == 1 ? 8 : f.depth)
                       << bit;
            words[0][i] = out << shift;
        }
    }
};

template <class Sample>
DEV void maskedmerge(const LFVKernelInputs &inputs)
{
    map_inputs<3>(inputs, Merge<Sample>{ inputs.frame });
}

KERNEL_INSTANCE(maskedmerge, u8, u8, LFV_POINTWISE_THREADS, LFVKernelInputs)
KERNEL_INSTANCE(maskedmerge, u16, u16, LFV_POINTWISE_THREADS, LFVKernelInputs)
