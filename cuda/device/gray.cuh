/*
 * Gray values of the first plane. PIXEL is its bytes a pixel: 1, 2, or 4 for RGB.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_DEVICE_GRAY_CUH
#define LFV_CUDA_DEVICE_GRAY_CUH

#include "vision/base/bitmap.h"
#include "vision/threshold/threshold.h"
#include "plane.cuh"

DEV LFVThreshold frame_threshold(const LFVKernelGray &g)
{
    return lfv_threshold(g.level_at.first ? (int)load_32(of_frame(g.level_at)) : g.level,
                         g.max_value, g.invert, g.weight, g.zero);
}

/* The gray value of the pixel at the bottom of a word. */
template <int PIXEL>
DEV u32 gray_of(const LFVKernelGray &g, u32 word)
{
    if (PIXEL == 4)
        return dp2a_hi(g.shares[1], word, dp2a_lo(g.shares[0], word, 16384)) >> 15;
    return PIXEL == 2 ? level_in<u16>(word, 0, g.shift, g.max_value) : word & 255;
}

template <int PIXEL>
DEV u32 gray_of(const LFVKernelGray &g, const Words<4> &chunk, int pixel)
{
    const u32 word = chunk.v[pixel * PIXEL / 4];

    if (PIXEL != 2)
        return gray_of<PIXEL>(g, word >> 8 * (pixel * PIXEL % 4));
    /* One instruction clips both pixels of the word. */
    const u32 clipped = min_u16x2(word, (g.max_value << g.shift) * 0x10001u);

    return pixel % 2 ? clipped >> (16 + g.shift) : clipped >> g.shift & g.max_value;
}

/* One pixel, by its place in the picture. */
template <int PIXEL>
DEV u32 pixel_at(const Plane &p, int x, int y)
{
    return load_part(src_at(p, p.x0 + x * PIXEL, y), 0, PIXEL);
}

template <int PIXEL>
DEV u32 gray_at(const Plane &p, const LFVKernelGray &g, int x, int y)
{
    return gray_of<PIXEL>(g, pixel_at<PIXEL>(p, x, y));
}

/* The pixel that shows a gray value. */
template <int PIXEL>
DEV u32 pixel_of(const LFVKernelGray &g, u32 gray)
{
    return PIXEL == 4 ? gray * 0x01010101 : PIXEL == 2 ? gray << g.shift : gray;
}

/* 32 pixels of an LFVBitmap, from any x at which it has a word. */
DEV u32 bitmap_bits(const LFVKernelGray &g, u64 bitmap, int x, int y)
{
    const u64 at = bitmap + 4 * lfv_bitmap_word(g.bitmap_pitch, x, y);

    return funnel_shift_right(load_32(at), load_32(at + 4), x);
}

/* A bit for each of n <= 32 pixels from (x, y), set if it is in the region. span is the row's. */
DEV u32 inside_bits(const LFVKernelGray &g, u32 span, int x, int y, int n)
{
    const int first = LFV_CLIP((int)(span & 0xFFFF) - x, 0, n),
              end = LFV_CLIP((int)(span >> 16) - x, 0, n);
    const u32 bits = (u32)((1ull << end) - (1ull << first));

    return g.inside && bits ? bits & bitmap_bits(g, g.inside, x, y) : bits;
}

/* A chunk's pixels against a threshold. Bytes go two to a register, in lanes of 16 bits. */
template <int PIXEL>
struct Thresholded {
    static const int PIXELS = 16 / PIXEL, LANES = PIXEL == 1 ? 2 : 1, REGS = PIXELS / LANES;
    u32 value[REGS]; /* flipped */
    u32 pass[REGS];  /* 0 or 1 */

    METHOD Thresholded(const LFVKernelGray &g, const LFVThreshold &threshold, const Words<4> &chunk)
    {
        UNROLL
        for (int i = 0; i < REGS; i++) {
            if (PIXEL == 1) {
                value[i] =
                    prmt(chunk.v[i / 2] ^ threshold.flip * 0x01010101u, 0, i % 2 ? 0x4342 : 0x4140);
                pass[i] = prmt(value[i] + (256 - threshold.lowest) * 0x10001u, 0, 0x4341);
            } else {
                value[i] = gray_of<PIXEL>(g, chunk, i) ^ threshold.flip;
                pass[i] = (int)value[i] >= threshold.lowest;
            }
        }
    }

    /* Lets only the pixels pass whose bits are set. */
    METHOD void keep(u32 bits)
    {
        UNROLL
        for (int i = 0; i < REGS; i++)
            pass[i] &= LANES == 2 ? (bits >> 2 * i & 3) * 0x8001 : bits >> i;
    }

    static METHOD u32 lane(u32 reg, int i)
    {
        return LANES == 1 ? reg : i % 2 ? reg >> 16 : reg & 0xFFFF;
    }

    static METHOD u32 total(u32 reg)
    {
        return LANES == 1 ? reg : dp2a_lo(reg, 0x0101, 0);
    }

    /* One bit a pixel, from registers of 0 and 1. */
    static METHOD u32 to_bits(const u32 *flags)
    {
        u32 bits = 0;

        UNROLL
        for (int i = 0; i < REGS; i++)
            bits += flags[i] << LANES * i;
        return LANES == 1 ? bits : (bits | bits >> 15) & 0xFFFF;
    }
};

/* Defines a kernel for each name that lfv_gray_name() gives. */
#define GRAY_KERNELS(name, threads, Args)        \
    KERNEL_INSTANCE(name, u8, 1, threads, Args)  \
    KERNEL_INSTANCE(name, u16, 2, threads, Args) \
    KERNEL_INSTANCE(name, rgb, 4, threads, Args)

#endif /* LFV_CUDA_DEVICE_GRAY_CUH */
