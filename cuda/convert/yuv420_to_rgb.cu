/*
 * 8-bit 4:2:0 to packed RGB: bilinear chroma upsampling and the colour matrix (ITU-T H.273), fused,
 * with the same terms as convert.cu. At 8 bits they fit 32-bit sums.
 *
 *     c    c       c        c     A thread makes a square of 4x4 pixels (p) from the 4x4
 *        +---------------+        chroma samples (c) under and around it. U and V share
 *     c  | p   p   p   p |  c     a register, 16 bits each, so that one multiply-add
 *        | p   p   p   p |        resamples both. Each row of the square is one store of
 *     c  | p   p   p   p |  c     16 bytes, and a warp's squares lie side by side.
 *        | p   p   p   p |
 *        +---------------+
 *     c    c       c        c
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/plane.cuh"

const int SIDE = LFV_TO_RGB_SIDE, CHROMA = SIDE / 2 + 2;

/* By phase, the weights of the chroma samples before, at and after a pixel's own. */
struct Weights {
    u32 of[2][3];

    METHOD explicit Weights(const LFVResampling &r)
    {
        UNROLL
        for (int i = 0; i < 6; i++)
            of[i / 3][i % 3] = lfv_doubling_weight(&r, i / 3, i % 3);
    }

    /* Place i of a thread's square. */
    METHOD u32 resample(const u32 (&chroma)[CHROMA], int i) const
    {
        const u32 *weight = of[i % 2], *near = &chroma[i / 2];

        return weight[0] * near[0] + weight[1] * near[1] + weight[2] * near[2];
    }
};

template <bool SEMIPLANAR>
DEV u32 load_chroma(const LFVConvertArgs &a, int x, int y)
{
    const LFVKernelChannel &u = a.source[1], &v = a.source[2];

    x = LFV_CLIP(x, 0, a.terms.source[1].w - 1);
    y = LFV_CLIP(y, 0, a.terms.source[1].h - 1);
    if (SEMIPLANAR)
        return prmt(load_16(u.at + (int64_t)y * u.pitch + 2 * x), 0, 0x4140);
    return load_8(u.at + (int64_t)y * u.pitch + x) | load_8(v.at + (int64_t)y * v.pitch + x) << 16;
}

DEV u32 load_luma(const LFVConvertArgs &a, int x, int y)
{
    const u64 at = a.source[0].at + (int64_t)LFV_MIN(y, a.h - 1) * a.source[0].pitch + x;

    return x + SIDE <= a.w ? load_32(at) : load_part(at, 0, a.w - x);
}

DEV u32 to_rgb(const LFVConvertPlane &terms, int luma, u32 chroma)
{
    u32 level[3];

    UNROLL
    for (int c = 0; c < 3; c++)
        level[c] = lfv_rgb_level(&terms.channel[c], luma, chroma & 0xFFFF, chroma >> 16);
    return prmt(prmt(level[0], level[1], 0x40), level[2] | 0xFF00, 0x5410);
}

template <bool SEMIPLANAR>
DEV void yuv420_to_rgb(const LFVConvertArgs &a)
{
    const int x = (block_x() * LFV_CONVERT_ACROSS + thread_index() % LFV_CONVERT_ACROSS) * SIDE;
    const int y = (block_y() * LFV_CONVERT_DOWN + thread_index() / LFV_CONVERT_ACROSS) * SIDE;
    const Weights across(a.terms.source[1].x), down(a.terms.source[1].y);
    u32 luma[SIDE], columns[CHROMA][CHROMA];

    pdl_wait();
    if (x >= a.w || y >= a.h)
        return;
    UNROLL
    for (int j = 0; j < CHROMA; j++) {
        UNROLL
        for (int i = 0; i < CHROMA; i++)
            columns[i][j] = load_chroma<SEMIPLANAR>(a, x / 2 - 1 + i, y / 2 - 1 + j);
    }
    UNROLL
    for (int j = 0; j < SIDE; j++)
        luma[j] = load_luma(a, x, y + j);
    UNROLL
    for (int j = 0; j < SIDE; j++) {
        const u64 at = a.dst + (int64_t)(y + j) * a.dst_pitch + 4 * x;
        u32 row[CHROMA];
        Words<SIDE> pixels;

        UNROLL
        for (int i = 0; i < CHROMA; i++)
            row[i] = down.resample(columns[i], j);
        UNROLL
        for (int i = 0; i < SIDE; i++)
            pixels.v[i] = to_rgb(a.terms, luma[j] >> 8 * i & 255, across.resample(row, i));
        if (y + j >= a.h)
            return;
        if (x + SIDE <= a.w) {
            store_words(at, pixels);
            continue;
        }
        UNROLL
        for (int i = 0; i < SIDE - 1; i++)
            if (x + i < a.w)
                store_32(at + 4 * i, pixels.v[i]);
    }
}

KERNEL_INSTANCE(yuv420_to_rgb, semiplanar, true, LFV_CONVERT_THREADS, LFVConvertArgs)
KERNEL_INSTANCE(yuv420_to_rgb, planar, false, LFV_CONVERT_THREADS, LFVConvertArgs)
