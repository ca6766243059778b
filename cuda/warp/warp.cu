/*
 * A warp by inverse mapping, with bilinear interpolation. It gathers through the L1 cache, since
 * texture units interpolate in steps of 1/256, which no CPU would match.
 *
 *     pixel   0    1          64
 *     row  0  | t0  | t1  | ... |      A thread has 8 pixels of a column. It finds the places of
 * four, 8  | t64 | t65 | ... |      and where all lie inside the picture, has their 16 loads in :
 * :      flight at once.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/plane.cuh"

#define BATCH 4

template <class Sample>
struct Gather {
    const LFVKernelFrame &f;
    const LFVWarpMap &map;
    const Plane &p;

    METHOD u32 to_level(u32 word) const
    {
        return sizeof(Sample) == 1 ? word : level_in<u16>(word, 0, f.shift, max_value_of<u16>(f));
    }

    METHOD u32 level_at(u64 at) const
    {
        return to_level(sizeof(Sample) == 1 ? load_8(at) : load_16(at));
    }

    /* byte is that of the channel, within a pixel. */
    METHOD void load_inside(u32 *levels, LFVWarpPlace at, int byte) const
    {
        const u64 first = src_at(p, (at.x << p.log2_pixel) + byte, at.y);

        UNROLL
        for (int i = 0; i < 4; i++)
            levels[i] = level_at(first + i / 2 * p.src_pitch + (i % 2 << p.log2_pixel));
    }

    METHOD int index_of(int i, int n) const
    {
        return (u32)i < (u32)n               ? i
               : f.border == LFV_BORDER_ZERO ? -1
                                             : index_outside(i, n, f.border);
    }

    METHOD void load_anywhere(u32 *levels, LFVWarpPlace at, int byte) const
    {
        const u32 fill = to_level((Sample)(p.fill >> 8 * byte));
        const int xs[] = { index_of(at.x, map.w), index_of(at.x + 1, map.w) };
        const int ys[] = { index_of(at.y, map.h), index_of(at.y + 1, map.h) };

        UNROLL
        for (int i = 0; i < 4; i++) {
            const int x = xs[i % 2], y = ys[i / 2];

            levels[i] = (x | y) < 0 ? fill : level_at(src_at(p, (x << p.log2_pixel) + byte, y));
        }
    }

    METHOD void store(int x, int y, u32 level) const
    {
        if (sizeof(Sample) == 1)
            store_8(dst_at(p, x, y), level);
        else
            store_16(dst_at(p, x, y), level << f.shift);
    }
};

template <class Sample, int KIND>
DEV void warp(const LFVWarpArgs &a)
{
    const Plane p = a.frame.plane[plane_layer(a.frame)];
    const LFVWarpMap map = a.map[plane_layer(a.frame)];
    const Gather<Sample> gather = { a.frame, map, p };
    const int x = block_x() * LFV_WARP_W + thread_index() % LFV_WARP_W, pixel = 1 << p.log2_pixel;
    const int first =
        (block_y() - p.first_row) * LFV_WARP_H + thread_index() / LFV_WARP_W * LFV_WARP_ROWS;

    pdl_wait();
    if (x * pixel >= p.x1)
        return;
    NO_UNROLL
    for (int y = first; y < first + LFV_WARP_ROWS; y += BATCH) {
        LFVWarpPlace places[BATCH];
        bool is_inside = true;
        u32 levels[BATCH][4];

        UNROLL
        for (int i = 0; i < BATCH; i++) {
            places[i] = lfv_warp_place(&map, KIND, x, (double)y + i);
            is_inside &= lfv_warp_is_inside(&map, places[i]);
        }
        NO_UNROLL
        for (int byte = 0; byte < pixel; byte += sizeof(Sample)) {
            if (is_inside) {
                UNROLL
                for (int i = 0; i < BATCH; i++)
                    gather.load_inside(levels[i], places[i], byte);
            } else {
                UNROLL
                for (int i = 0; i < BATCH; i++)
                    gather.load_anywhere(levels[i], places[i], byte);
            }
            UNROLL
            for (int i = 0; i < BATCH; i++)
                if (y + i < p.h)
                    gather.store(x * pixel + byte, y + i, lfv_interpolate(places[i], levels[i]));
        }
    }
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
