/*
 * 4:2:0 of up to 10 bits to packed RGB: bilinear chroma upsampling and the colour matrix (ITU-T
 * H.273), fused, with the same terms as convert.cu. At 8 bits they fit 32-bit sums.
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

#include "rows.cuh"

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

/* Two deep samples as their levels. */
DEV u32 levels_of(const LFVConvertArgs &a, u32 word)
{
    return valid_levels(word, (a.in_max_value << a.in_shift) * 0x10001u) >> a.in_shift;
}

template <class Sample, bool SEMIPLANAR>
DEV u32 load_chroma(const LFVConvertArgs &a, int x, int y)
{
    const LFVKernelChannel &u = a.source[1], &v = a.source[2];
    const int offset =
        LFV_CLIP(x, 0, a.terms.source[1].w - 1) * (int)sizeof(Sample) * (1 + SEMIPLANAR);

    y = LFV_CLIP(y, 0, a.terms.source[1].h - 1);
    const u64 u_at = source_row(a, u, y) + offset, v_at = source_row(a, v, y) + offset;

    if (sizeof(Sample) == 2)
        return levels_of(a, SEMIPLANAR ? load_32(u_at) : load_16(u_at) | load_16(v_at) << 16);
    return SEMIPLANAR ? prmt(load_16(u_at), 0, 0x4140) : load_8(u_at) | load_8(v_at) << 16;
}

template <int WORDS>
DEV Words<WORDS> load_luma(const LFVConvertArgs &a, int x, int y)
{
    const u64 at = source_row(a, a.source[0], LFV_MIN(y, a.h - 1)) + x * WORDS;
    Words<WORDS> luma = load_first_bytes<WORDS>(at, (a.w - x) * WORDS);

    UNROLL
    for (int i = 0; i < WORDS; i++)
        luma.v[i] = WORDS == 2 ? levels_of(a, luma.v[i]) : luma.v[i];
    return luma;
}

template <class Sample>
DEV u32 to_rgb(const LFVConvertPlane &terms, int luma, u32 chroma)
{
    const int u = chroma & 0xFFFF, v = chroma >> 16;
    u32 level[3];

    UNROLL
    for (int c = 0; c < 3; c++) {
        const LFVConvertChannel &of = terms.channel[c];

        level[c] =
            sizeof(Sample) == 1
                ? lfv_rgb_level(&of, luma, u, v)
                : lfv_convert_level(of.bias + (int64_t)of.gain[0] * (LFV_SOURCE_UNIT * luma) +
                                        (int64_t)of.gain[1] * u + (int64_t)of.gain[2] * v,
                                    terms.fraction_bits & 31, 255);
    }
    return prmt(prmt(level[0], level[1], 0x40), level[2] | 0xFF00, 0x5410);
}

template <class Sample, bool SEMIPLANAR>
DEV void yuv420_to_rgb(const LFVConvertArgs &a)
{
    const int BYTES = sizeof(Sample);
    const int x = (block_x() * LFV_CONVERT_ACROSS + thread_index() % LFV_CONVERT_ACROSS) * SIDE;
    const int y = (block_y() * LFV_CONVERT_DOWN + thread_index() / LFV_CONVERT_ACROSS) * SIDE;
    const Weights across(a.terms.source[1].x), down(a.terms.source[1].y);
    Words<BYTES> luma[SIDE];
    u32 columns[CHROMA][CHROMA];

    pdl_wait();
    if (x >= a.w || y >= a.h)
        return;
    UNROLL
    for (int j = 0; j < CHROMA; j++) {
        UNROLL
        for (int i = 0; i < CHROMA; i++)
            columns[i][j] = load_chroma<Sample, SEMIPLANAR>(a, x / 2 - 1 + i, y / 2 - 1 + j);
    }
    UNROLL
    for (int j = 0; j < SIDE; j++)
        luma[j] = load_luma<BYTES>(a, x, y + j);
    UNROLL
    for (int j = 0; j < SIDE; j++) {
        const u64 at = output_row(a, y + j) + 4 * x;
        u32 row[CHROMA];
        Words<SIDE> pixels;

        UNROLL
        for (int i = 0; i < CHROMA; i++)
            row[i] = down.resample(columns[i], j);
        UNROLL
        for (int i = 0; i < SIDE; i++)
            pixels.v[i] = to_rgb<Sample>(
                a.terms, level_in<Sample>(luma[j].v[i * BYTES / 4], 8 * BYTES * i & 31, 0, 0xFFFF),
                across.resample(row, i));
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

#define TO_RGB_KERNEL(Sample, layout, is_semiplanar)                                      \
    KERNEL(LFV_CONVERT_THREADS) yuv420_to_rgb_##Sample##_##layout(const LFVConvertArgs a) \
    {                                                                                     \
        yuv420_to_rgb<Sample, is_semiplanar>(a);                                          \
    }

TO_RGB_KERNEL(u8, semiplanar, true)
TO_RGB_KERNEL(u8, planar, false)
TO_RGB_KERNEL(u16, semiplanar, true)
TO_RGB_KERNEL(u16, planar, false)
