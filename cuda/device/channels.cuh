/*
 * Turns interleaved channels into planar ones and back, by shuffles, so that a kernel needs code
 * for one channel only. The lanes of a group hold neighbouring chunks, as many as there are
 * channels.
 *
 *     lane          0                  1
 *     interleaved | u0 v0 ... u7 v7  | u8 v8 ... u15 v15 |
 *     planar      | u0 u1 ... u15    | v0 v1 ... v15     |
 *
 * Four channels take two such steps. The whole warp must take part.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_DEVICE_CHANNELS_CUH
#define LFV_CUDA_DEVICE_CHANNELS_CUH

#include "plane.cuh"

template <class Sample>
DEV int channels_of(const Plane &p)
{
    return (1 << p.log2_pixel) / (int)sizeof(Sample);
}

template <class Sample>
DEV Words<4> deinterleave(Words<4> w, int channels)
{
    const u32 EVEN = sizeof(Sample) == 1 ? 0x6420 : 0x5410,
              ODD = sizeof(Sample) == 1 ? 0x7531 : 0x7632;

    NO_UNROLL
    for (int distance = 1; distance < channels; distance *= 2) {
        const bool takes_odd = thread_index() & distance;
        Words<4> out;

        UNROLL
        for (int i = 0; i < 2; i++) {
            const u32 own = prmt(w.v[2 * i], w.v[2 * i + 1], takes_odd ? ODD : EVEN);
            const u32 other = shfl(prmt(w.v[2 * i], w.v[2 * i + 1], takes_odd ? EVEN : ODD),
                                   thread_index() ^ distance);

            out.v[i] = takes_odd ? other : own;
            out.v[2 + i] = takes_odd ? own : other;
        }
        w = out;
    }
    return w;
}

template <class Sample>
DEV Words<4> interleave(Words<4> w, int channels)
{
    NO_UNROLL
    for (int distance = channels / 2; distance; distance /= 2) {
        const bool has_odd = thread_index() & distance;
        Words<4> out;

        UNROLL
        for (int i = 0; i < 2; i++) {
            const u32 other = shfl(has_odd ? w.v[i] : w.v[2 + i], thread_index() ^ distance);
            const u32 even = has_odd ? other : w.v[i], odd = has_odd ? w.v[2 + i] : other;

            out.v[2 * i] = prmt(even, odd, sizeof(Sample) == 1 ? 0x5140 : 0x5410);
            out.v[2 * i + 1] = prmt(even, odd, sizeof(Sample) == 1 ? 0x7362 : 0x7632);
        }
        w = out;
    }
    return w;
}

/* A chunk, from a level for each of its samples. */
template <class Sample>
DEV Words<4> pack_levels(const u32 *levels)
{
    Words<4> w;

    UNROLL
    for (int i = 0; i < 4; i++) {
        const u32 *v = levels + i * 4 / sizeof(Sample);

        w.v[i] = sizeof(Sample) == 1 ? prmt(prmt(v[0], v[1], 0x40), prmt(v[2], v[3], 0x40), 0x5410)
                                     : prmt(v[0], v[1], 0x5410);
    }
    return w;
}

/* From a chunk as it lies in memory to levels of one channel, each at the bottom of its sample. */
template <class Sample>
DEV Words<4> to_planar_levels(const LFVKernelFrame &f, Words<4> w, int channels)
{
    UNROLL
    for (int i = 0; i < 4 && sizeof(Sample) == 2; i++)
        w.v[i] = valid_levels(w.v[i], f.valid) >> f.shift;
    return deinterleave<Sample>(w, channels);
}

template <class Sample>
DEV Words<4> from_planar_levels(const LFVKernelFrame &f, Words<4> w, int channels)
{
    UNROLL
    for (int i = 0; i < 4; i++)
        w.v[i] <<= shift_of<Sample>(f);
    return interleave<Sample>(w, channels);
}

#endif /* LFV_CUDA_DEVICE_CHANNELS_CUH */
