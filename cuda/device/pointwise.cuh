/*
 * Operations on each pixel by itself.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_DEVICE_POINTWISE_CUH
#define LFV_CUDA_DEVICE_POINTWISE_CUH

#include "plane.cuh"

/* A thread's place: one chunk of LFV_POINT_ROWS rows, which lie STEP apart. */
struct Place {
    static const int STEP = LFV_POINT_THREADS / 16;
    const Plane p;
    const int x, y;

    METHOD explicit Place(const LFVKernelFrame &f)
        : p(f.plane[plane_slot(f)]), x(block_x() * LFV_POINT_W + 16 * (thread_index() & 15)),
          y((block_y() - p.first_row) * LFV_POINT_H + (thread_index() >> 4))
    {
    }

    METHOD Words<4> load(int i, bool from_dst = false) const
    {
        const int row = y + i * STEP;

        return row < p.h ? load_chunk(p, from_dst ? dst_at(p, x, row) : src_at(p, x, row), x)
                         : Words<4>{};
    }
};

/* Runs map(chunk, x, y) over the first plane. The others are filled, or kept. */
template <class Map>
DEV void map_gray(const Place &at, Map map)
{
    const u32 fill = at.p.fill;
    Words<4> chunk[LFV_POINT_ROWS];

    UNROLL
    for (int i = 0; i < LFV_POINT_ROWS; i++)
        chunk[i] = at.p.index ? Words<4>{ { fill, fill, fill, fill } } : at.load(i);
    UNROLL
    for (int i = 0; i < LFV_POINT_ROWS; i++) {
        const int y = at.y + i * Place::STEP;

        if (!at.p.index && at.x < at.p.x1 && y < at.p.h)
            map(chunk[i], at.x, y);
        store_pixels(at.p, at.x, y, chunk[i]);
    }
}

#endif /* LFV_CUDA_DEVICE_POINTWISE_CUH */
