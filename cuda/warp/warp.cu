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

#include "source.cuh"

#define BATCH 4

/* A thread's column of a plane whose pixels have PIXEL bytes. */
template <class Sample, int KIND, int PIXEL>
struct WarpColumn {
    const WarpSource<Sample> &source;
    const LFVWarpMap &map;
    const Plane &p;
    const int x;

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
                levels[i / 4][i % 4] = source.level_at(
                    sources[i / 4] + (i & 2 ? (u32)p.src_pitch : 0) + i % 2 * PIXEL + byte);
            UNROLL
            for (int i = 0; i < BATCH; i++, to += (u32)p.dst_pitch)
                source.store(to, lfv_interpolate(&map, places[i], levels[i]));
        }
    }

    METHOD void write_anywhere(int y) const
    {
        const LFVWarpPlace found = lfv_warp_place(&map, KIND, x, y),
                           at = { lfv_warp_limit(found.x), lfv_warp_limit(found.y) };
        const int left = lfv_warp_sample(at.x), top = lfv_warp_sample(at.y);
        const int columns[] = { source.column(left), source.column(left + 1) };
        const int rows[] = { source.row(top), source.row(top + 1) };

        NO_UNROLL
        for (int byte = 0; byte < PIXEL; byte += sizeof(Sample)) {
            u32 levels[4];

            UNROLL
            for (int i = 0; i < 4; i++)
                levels[i] =
                    (columns[i % 2] | rows[i / 2]) < 0
                        ? source.black(byte)
                        : source.level_at(src_at(p, columns[i % 2] * PIXEL + byte, rows[i / 2]));
            source.store(dst_at(p, x * PIXEL + byte, y), lfv_interpolate(&map, at, levels));
        }
    }

    METHOD void write(int first) const
    {
        NO_UNROLL
        for (int y = first; y < first + LFV_WARP_ROWS; y += BATCH) {
            LFVRay rays[BATCH];
            LFVWarpPlace places[BATCH];
            bool is_inside = y + BATCH <= p.h;

            UNROLL
            for (int i = 0; i < BATCH; i++)
                rays[i] = lfv_warp_ray(&map, KIND, x, (double)y + i);
            UNROLL
            for (int i = 0; i < BATCH; i++) {
                places[i] = lfv_warp_place_of_ray(&map, KIND, rays[i]);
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

/* All planes have one lens. At a known place among the arguments, its numbers need no registers. */
DEV LFVWarpMap fixed_map(const LFVWarpArgs &a)
{
    LFVWarpMap map = a.map[plane_layer(a.frame)];

    map.lens = a.map[0].lens;
    return map;
}

template <class Sample, int KIND>
DEV void warp(const LFVWarpArgs &a)
{
    const Plane p = own_plane(a.frame);
    const int x = own_column(), first = own_first_row(p);

    pdl_wait();
    if (x << p.log2_pixel >= p.x1)
        return;
    const LFVWarpMap map = KIND == LFV_WARP_AFFINE ? own_map(a) : fixed_map(a);
    const WarpSource<Sample> source = { a.frame, map, p };

    if (sizeof(Sample) == 1 && !p.log2_pixel)
        WarpColumn<Sample, KIND, 1>{ source, map, p, x }.write(first);
    else if (p.log2_pixel == 1)
        WarpColumn<Sample, KIND, 2>{ source, map, p, x }.write(first);
    else
        WarpColumn<Sample, KIND, 4>{ source, map, p, x }.write(first);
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
WARP_KERNELS(warp_wide_lens, LFV_WARP_WIDE_LENS)
WARP_KERNELS(warp_fisheye, LFV_WARP_FISHEYE)
