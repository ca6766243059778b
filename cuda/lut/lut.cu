/*
 * Lookup tables: a pointwise map, laid out as pointwise.cuh shows.
 *
 * Tables of bytes are copied to shared memory, where each is only twice as wide as the banks, so no
 * lookup takes more than two turns. Deeper ones are read through the L1 cache.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/pointwise.cuh"

static_assert(LFV_LUT_SHARED / LFV_POINTWISE_THREADS == sizeof(u32), "each thread copies a word");

template <class Sample>
struct LookUp {
    const LFVLutArgs &a;

    METHOD void operator()(ThreadWords *words, int plane) const
    {
        const LFVKernelFrame &f = a.inputs.frame;
        const int max_value = max_value_of<Sample>(f), shift = shift_of<Sample>(f);
        const int pixel = 1 << f.plane[plane_layer(f)].log2_pixel;

        UNROLL
        for (int i = 0; i < LFV_COUNT(*words); i++) {
            u32 out = 0;

            UNROLL
            for (int byte = 0; byte < 4; byte += sizeof(Sample)) {
                const int slot = lfv_slot(plane, (byte & (pixel - 1)) / sizeof(Sample));
                const u32 entry = slot * (max_value + 1) +
                                  level_in<Sample>(words[0][i], 8 * byte, shift, max_value);

                out += (sizeof(Sample) == 1 ? shared<u8>(entry) : load_16(a.tables + 2 * entry))
                       << 8 * byte;
            }
            words[0][i] = out << shift;
        }
    }
};

template <class Sample>
DEV void lut(const LFVLutArgs &a)
{
    /* No kernel writes the tables, so this may precede pdl_wait(). */
    if (sizeof(Sample) == 1) {
        shared<u32>(4 * thread_index()) = load_32(a.tables + 4 * thread_index());
        syncthreads();
    }
    map_inputs<1>(a.inputs, LookUp<Sample>{ a });
}

KERNEL_INSTANCE(lut, u8, u8, LFV_POINTWISE_THREADS, LFVLutArgs)
KERNEL_INSTANCE(lut, u16, u16, LFV_POINTWISE_THREADS, LFVLutArgs)
