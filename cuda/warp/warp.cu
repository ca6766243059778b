/*
 * A warp by inverse mapping, with bilinear interpolation. It gathers through the L1 cache, since
 * texture units interpolate in steps of 1/256, which no CPU would match.
 *
 *     pixel   0     1           64
 *     row  0  | t0  | t1  | ... |     A thread has 8 pixels of a column. It finds the places of
 *          8  | t64 | t65 | ... |     four, and where all lie inside the picture, has their 16
 *             :                 :     loads in flight at once.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/plane.cuh"

#define BATCH 4

/* A thread's column of a plane whose pixels have PIXEL bytes. */
template <class Sample, int KIND, int PIXEL>
struct WarpColumn {
    const LFVKernelFrame &f;
    const LFVWarpMap &map;
    const Plane &p;
    const int x;

    METHOD u32 to_level(u32 word) const
    {
        return sizeof(Sample) == 1 ? word : level_in<u16>(word, 0, f.shift, max_value_of<u16>(f));
    }

    METHOD u32 level_at(u64 at) const
    {
        return to_level(sizeof(Sample) == 1 ? load_8(at) : load_16(at));
    }

    METHOD void store(u64 at, u32 level) const
    {
        if (sizeof(Sample) == 1)
            store_8(at, level);
        else
            store_16(at, level << f.shift);
    }

    METHOD void write_inside(const LFVWarpPlace *places, int y) const
    {
        u64 sources[BATCH];

        UNROLL
        for (int i = 0; i < BATCH; i++)
            sources[i] = p.src + lfv_warp_inner_sample(places[i].x) * PIXEL +
                         (u64)lfv_warp_inner_sample(places[i].y) * (u32)p.src_pitch;
        UNROLL
        for (int byte = 0; byte < PIXEL; byte += sizeof(Sample)) {
            u64 to = dst_at(p, x * PIXEL, y) + byte;
            u32 levels[BATCH][4];

            UNROLL
            for (int i = 0; i < 4 * BATCH; i++)
                levels[i / 4][i % 4] = level_at(sources[i / 4] + (i & 2 ? (u32)p.src_pitch : 0) +
                                                i % 2 * PIXEL + byte);
            UNROLL
            for (int i = 0; i < BATCH; i++, to += (u32)p.dst_pitch)
                store(to, lfv_interpolate(&map, places[i], levels[i]));
        }
    }

    METHOD int index_of(int i, int n) const
    {
        return (u32)i < (u32)n               ? i
               : f.border == LFV_BORDER_ZERO ? -1
                                             : index_outside(i, n, f.border);
    }

    METHOD void write_anywhere(int y) const
    {
        const LFVWarpPlace found = lfv_warp_place(&map, KIND, x, y),
                           at = { lfv_warp_limit(found.x), lfv_warp_limit(found.y) };
        const int left = lfv_warp_sample(at.x), top = lfv_warp_sample(at.y);
        const int columns[] = { index_of(left, map.w), index_of(left + 1, map.w) };
        const int rows[] = { index_of(top, map.h), index_of(top + 1, map.h) };

        NO_UNROLL
        for (int byte = 0; byte < PIXEL; byte += sizeof(Sample)) {
            u32 levels[4];

            UNROLL
            for (int i = 0; i < 4; i++)
                levels[i] = (columns[i % 2] | rows[i / 2]) < 0
                                ? to_level((Sample)(p.fill >> 8 * byte))
                                : level_at(src_at(p, columns[i % 2] * PIXEL + byte, rows[i / 2]));
            store(dst_at(p, x * PIXEL + byte, y), lfv_interpolate(&map, at, levels));
        }
    }

    METHOD void write(int first) const
    {
        NO_UNROLL
        for (int y = first; y < first + LFV_WARP_ROWS; y += BATCH) {
            LFVWarpPlace places[BATCH];
            bool is_inside = y + BATCH <= p.h;

            UNROLL
            for (int i = 0; i < BATCH; i++) {
                places[i] = lfv_warp_place(&map, KIND, x, (double)y + i);
                is_inside &= lfv_warp_is_inside(&map, places[i]);
            }
            if (is_inside) {
                write_inside(places, y);
                continue;
            }
            NO_UNROLL
            for (int row = y; row < LFV_MIN(y + BATCH, p.h); row++)
                write_anywhere(row);
        }
    }
};

template <class Sample, int KIND>
DEV void warp(const LFVWarpArgs &a)
{
    const Plane p = own_plane(a.frame);
    const LFVWarpMap map = a.map[plane_layer(a.frame)];
    const int x = block_x() * LFV_WARP_W + (u32)thread_index() % LFV_WARP_W;
    const int first =
        (block_y() - p.first_row) * LFV_WARP_H + (u32)thread_index() / LFV_WARP_W * LFV_WARP_ROWS;

    pdl_wait();
    if (x << p.log2_pixel >= p.x1)
        return;
    if (sizeof(Sample) == 1 && !p.log2_pixel)
        WarpColumn<Sample, KIND, 1>{ a.frame, map, p, x }.write(first);
    else if (p.log2_pixel == 1)
        WarpColumn<Sample, KIND, 2>{ a.frame, map, p, x }.write(first);
    else
        WarpColumn<Sample, KIND, 4>{ a.frame, map, p, x }.write(first);
}

#define WARP_KERNELS(name, KIND)                                 \
    template <class Sample>                                      \
    DEV void name(const LFVWarpArgs &a)                          \
    {                                                            \
        warp<Sample, KIND>(a);                                   \
    }                                                            \
    KERNEL_INSTANCE(name, u8, u8, LFV_WARP_THREADS, LFVWarpArgs) \
    KERNEL_INSTANCE(name, u16, u16, LFV_WARP_THREADS, LFVWarpArgs)

WARP_KERNELS(warp_affine, LFV_WARP_AFFINE)
WARP_KERNELS(warp_perspective, LFV_WARP_PERSPECTIVE)
WARP_KERNELS(warp_lens, LFV_WARP_LENS)
