/*
 * From a Bayer mosaic to RGB, by vision/convert/malvar.h. A block loads a tile of 128x32 pixels and
 * its halo into shared memory.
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
#include "vision/convert/malvar.h"

const int ROWS = LFV_DEMOSAIC_ROWS, PIXELS = 4, REACH = 2;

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

/* Writes the first count of four pixels, each of BYTES bytes. */
template <int BYTES>
DEV void store_four(const LFVDemosaicArgs &a, int plane, int x, int y, int count, const u32 *pixels)
{
    const u64 at =
        a.dst[plane] + a.frame.batch.dst[block_z()] + (int64_t)y * a.dst_pitch[plane] + x * BYTES;
    Words<BYTES> w = {};

    UNROLL
    for (int i = 0; i < PIXELS; i++)
        w.v[i * BYTES / 4] |= pixels[i] << 8 * (i * BYTES % 4);
    if (count >= PIXELS && at % (PIXELS * BYTES) == 0)
        store_words(at, w);
    else
        store_partly<BYTES>(at, 0, w.v[0], w.v[1 % BYTES], w.v[2 % BYTES], w.v[3 % BYTES], 0, 0,
                            count * BYTES);
}

/* STARTS_GREEN says whether the first pixel of the mosaic is green. */
template <class Sample, int STARTS_GREEN>
DEV void demosaic_block(const LFVDemosaicArgs &a, const Plane &p, int x, int y)
{
    const int BYTES = sizeof(Sample), PITCH = LFV_DEMOSAIC_PITCH(BYTES), MAX_VALUE = (Sample)~0;
    const int count = p.x1 / BYTES - x;
    int levels[ROWS + 2 * REACH][PIXELS + 2 * REACH];

    UNROLL
    for (int j = 0; j < ROWS + 2 * REACH; j++)
        read_row<Sample>(levels[j], a,
                         (warp_index() * ROWS + j) * PITCH + 16 + lane_index() * PIXELS * BYTES);
    UNROLL
    for (int j = 0; j < ROWS; j++) {
        const bool has_red = j % 2 == a.red_y;
        u32 color[4][PIXELS];

        UNROLL
        for (int i = 0; i < PIXELS; i++) {
            const int *up = levels[j + 1] + i + REACH, *own = levels[j + 2] + i + REACH,
                      *down = levels[j + 3] + i + REACH;
            const LFVMosaicColors c =
                lfv_demosaic({ *own, own[-1] + own[1], own[-2] + own[2], *up + *down,
                               levels[j][i + REACH] + levels[j + 4][i + REACH],
                               (up[-1] + down[-1]) + (up[1] + down[1]) },
                             (i + j + STARTS_GREEN) % 2, MAX_VALUE);

            color[0][i] = c.green;
            color[1][i] = has_red ? c.other : c.of_row;
            color[2][i] = has_red ? c.of_row : c.other;
            color[3][i] = MAX_VALUE;
        }
        if (y + j >= p.h)
            return;
        if (BYTES == 1 && a.order) {
            UNROLL
            for (int i = 0; i < PIXELS; i++)
                color[0][i] = prmt(color[2][i] | color[0][i] << 8 | color[1][i] << 16 | 0xFF000000,
                                   0, a.order);
            store_four<4>(a, 0, x, y + j, count, color[0]);
            continue;
        }
        UNROLL
        for (int plane = 0; plane < 4; plane++)
            if (a.dst[plane])
                store_four<BYTES>(a, plane, x, y + j, count, color[plane]);
    }
}

template <class Sample>
DEV void demosaic(const LFVDemosaicArgs &a)
{
    const int BYTES = sizeof(Sample), W = LFV_DEMOSAIC_W * BYTES;
    const Plane p = own_plane(a.frame);
    const int left = block_x() * W, top = block_y() * LFV_DEMOSAIC_H;
    const int x = left / BYTES + lane_index() * PIXELS, y = top + warp_index() * ROWS;

    pdl_wait();
    load_tile<LFV_DEMOSAIC_THREADS>(p, a.frame.border,
                                    { left - 16, top - REACH, LFV_DEMOSAIC_PITCH(BYTES),
                                      LFV_DEMOSAIC_H + 2 * REACH, left - REACH * BYTES,
                                      LFV_MIN(left + W, p.x1) + REACH * BYTES });
    if (x * BYTES >= p.x1)
        return;
    if (a.red_x ^ a.red_y)
        demosaic_block<Sample, 1>(a, p, x, y);
    else
        demosaic_block<Sample, 0>(a, p, x, y);
}

KERNEL_INSTANCE(demosaic, u8, u8, LFV_DEMOSAIC_THREADS, LFVDemosaicArgs)
KERNEL_INSTANCE(demosaic, u16, u16, LFV_DEMOSAIC_THREADS, LFVDemosaicArgs)
