/*
 * Pointwise kernels: each pixel by itself, in loads and stores of 16 bytes.
 *
 *     byte   0     16          240   256
 *     row  0 | t0   | t1   | ... | t15  |     A block of 256 threads takes 256 bytes of 32 rows.
 *          1 | t16  | t17  | ... | t31  |     A thread takes one chunk in each of two rows, and
 *            :                          :     loads both before it uses either.
 *         16 | t0   | t1   | ... | t15  |
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_DEVICE_POINTWISE_CUH
#define LFV_CUDA_DEVICE_POINTWISE_CUH

#include "plane.cuh"

static_assert(LFV_POINTWISE_W == 16 * 16, "16 threads across");

/* A thread's share: one chunk of LFV_POINTWISE_ROWS rows, which lie STEP apart. */
struct PointwiseThread {
    static const int STEP = LFV_POINTWISE_THREADS / 16;
    const Plane p;
    const int x, y;

    METHOD explicit PointwiseThread(const LFVKernelFrame &f)
        : p(f.plane[plane_layer(f)]), x(block_x() * LFV_POINTWISE_W + 16 * (thread_index() & 15)),
          y((block_y() - p.first_row) * LFV_POINTWISE_H + (thread_index() >> 4))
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
DEV void map_gray(const PointwiseThread &at, Map map)
{
    const u32 fill = at.p.fill;
    Words<4> chunk[LFV_POINTWISE_ROWS];

    UNROLL
    for (int i = 0; i < LFV_POINTWISE_ROWS; i++)
        chunk[i] = at.p.index ? Words<4>{ { fill, fill, fill, fill } } : at.load(i);
    UNROLL
    for (int i = 0; i < LFV_POINTWISE_ROWS; i++) {
        const int y = at.y + i * PointwiseThread::STEP;

        if (!at.p.index && at.x < at.p.x1 && y < at.p.h)
            map(chunk[i], at.x, y);
        store_pixels(at.p, at.x, y, chunk[i]);
    }
}

#endif /* LFV_CUDA_DEVICE_POINTWISE_CUH */
