/*
 * From a Bayer mosaic to RGB or gray, by vision/convert/malvar.h. A block loads a tile of 128x32
 * pixels and its halo into shared memory.
 *
 *     pixel   0    4          128
 *     row  0  | t0  | t1  | ... |     A thread makes 4x4 pixels, from the 8x8 around them. So
 *          4  | t32 | t33 | ... |     a warp stores whole rows of the tile at once.
 *             :                 :
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/plane.cuh"

const int ROWS = LFV_DEMOSAIC_ROWS, PIXELS = LFV_DEMOSAIC_PIXELS, REACH = 2;

enum Output {
    PACKED,
    PLANES,
    GRAY
};

/* The thread's pixels in one row of the tile, and those within reach on either side. */
template <class Sample>
DEV void read_row(int *levels, const LFVDemosaicArgs &a, int at)
{
    const int BYTES = sizeof(Sample), WORDS = 2 + BYTES;
    u32 words[WORDS];

    UNROLL
    for (int i = 0; i < WORDS; i++) {
        words[i] = shared<u32>(at + 4 * (i - 1));
        if (BYTES == 2)
            words[i] = prmt(words[i], 0, a.is_swapped ? 0x2301 : 0x3210);
    }
    UNROLL
    for (int i = 0; i < PIXELS + 2 * REACH; i++) {
        const int byte = 4 + (i - REACH) * BYTES;

        levels[i] = (Sample)(words[byte / 4] >> 8 * (byte % 4));
    }
}

/* Writes the thread's rows. count of its four columns are in the picture. */
template <class Sample, Output OUTPUT>
struct Writer {
    static const int BYTES = OUTPUT == PACKED ? 4 : sizeof(Sample);
    const LFVDemosaicArgs &a;
    const u64 offset; /* of the thread's first pixel in the first row of any plane */
    const int count;
    const bool is_whole = count >= PIXELS && a.is_aligned;

    METHOD void store(const LFVDemosaicRow &row, int plane, int y, const u32 *pixels) const
    {
        const u64 at = row.dst[plane] + offset + (int64_t)y * row.pitch[plane];
        Words<BYTES> w = {};

        UNROLL
        for (int i = 0; i < PIXELS; i++)
            w.v[i * BYTES / 4] += pixels[i] << 8 * (i * BYTES % 4);
        if (is_whole)
            store_words(at, w);
        else
            store_partly<BYTES>(at, 0, w.v[0], w.v[1 % BYTES], w.v[2 % BYTES], w.v[3 % BYTES], 0, 0,
                                count * BYTES);
    }

    METHOD u32 pixel_of(const LFVDemosaicRow &row, const LFVMosaicColors &c, int plane) const
    {
        if (OUTPUT == PACKED)
            return prmt(c.of_row + (c.green << 8) + (c.other << 16), ~0u, row.order);
        if (OUTPUT == PLANES)
            return plane == 0 ? c.of_row : plane == 1 ? c.green : plane == 2 ? c.other : (Sample)~0;
        return lfv_mosaic_gray(&row.gray, BYTES, c.of_row, c.green, c.other);
    }

    METHOD void write(const LFVDemosaicRow &row, int y, const LFVMosaicColors *colors) const
    {
        UNROLL
        for (int plane = 0; plane < (OUTPUT == PLANES ? 4 : 1); plane++) {
            u32 pixels[PIXELS];

            UNROLL
            for (int i = 0; i < PIXELS; i++)
                pixels[i] = pixel_of(row, colors[i], plane);
            if (plane < 3 || row.dst[plane])
                store(row, plane, y, pixels);
        }
    }
};

/* STARTS_GREEN says whether the first pixel of the mosaic is green. */
template <class Sample, Output OUTPUT, int STARTS_GREEN>
DEV void demosaic_block(const LFVDemosaicArgs &a, const Plane &p, int x, int y)
{
    typedef Writer<Sample, OUTPUT> Out;
    const int BYTES = sizeof(Sample), PITCH = LFV_DEMOSAIC_PITCH(BYTES);
    const Out out = { a, (u64)a.frame.batch.dst[block_z()] + x * Out::BYTES, p.x1 / BYTES - x };
    int levels[ROWS + 2 * REACH][PIXELS + 2 * REACH];

    UNROLL
    for (int j = 0; j < ROWS + 2 * REACH; j++)
        read_row<Sample>(levels[j], a,
                         (warp_index() * ROWS + j) * PITCH + 16 + lane_index() * PIXELS * BYTES);
    UNROLL
    for (int j = 0; j < ROWS; j++) {
        LFVMosaicColors colors[PIXELS];

        if (y + j >= p.h)
            return;
        UNROLL
        for (int i = 0; i < PIXELS; i++) {
            const int *up = levels[j + 1] + i + REACH, *own = levels[j + 2] + i + REACH,
                      *down = levels[j + 3] + i + REACH;

            colors[i] = lfv_demosaic({ *own, own[-1] + own[1], own[-2] + own[2], *up + *down,
                                       levels[j][i + REACH] + levels[j + 4][i + REACH],
                                       (up[-1] + down[-1]) + (up[1] + down[1]) },
                                     (i + j + STARTS_GREEN) % 2, (Sample)~0);
        }
        out.write(a.row[j % 2], y + j, colors);
    }
}

template <class Sample, Output OUTPUT>
DEV void demosaic(const LFVDemosaicArgs &a)
{
    const int BYTES = sizeof(Sample), W = LFV_DEMOSAIC_W * BYTES;
    const Plane p = in_own_frame(a.frame.plane[0], a.frame.batch);
    const int left = block_x() * W, top = block_y() * LFV_DEMOSAIC_H;
    const int x = left / BYTES + lane_index() * PIXELS, y = top + warp_index() * ROWS;

    if (BYTES == 2) /* With bytes, the kernel is not bound by memory. */
        prefetch_pixels<LFV_DEMOSAIC_THREADS, W, LFV_DEMOSAIC_H>(p, left, top);
    pdl_wait();
    load_tile<LFV_DEMOSAIC_THREADS>(p, a.frame.border,
                                    { left - 16, top - REACH, LFV_DEMOSAIC_PITCH(BYTES),
                                      LFV_DEMOSAIC_H + 2 * REACH, left - REACH * BYTES,
                                      LFV_MIN(left + W, p.x1) + REACH * BYTES });
    if (x * BYTES >= p.x1)
        return;
    if (a.starts_green)
        demosaic_block<Sample, OUTPUT, 1>(a, p, x, y);
    else
        demosaic_block<Sample, OUTPUT, 0>(a, p, x, y);
}

#define DEMOSAIC_KERNEL(Sample, name, OUTPUT)                                           \
    KERNEL(LFV_DEMOSAIC_THREADS) demosaic_##Sample##_to_##name(const LFVDemosaicArgs a) \
    {                                                                                   \
        demosaic<Sample, OUTPUT>(a);                                                    \
    }

DEMOSAIC_KERNEL(u8, packed, PACKED)
DEMOSAIC_KERNEL(u8, planes, PLANES)
DEMOSAIC_KERNEL(u8, gray, GRAY)
DEMOSAIC_KERNEL(u16, planes, PLANES)
DEMOSAIC_KERNEL(u16, gray, GRAY)
