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
        : p(own_plane(f)), x(block_x() * LFV_POINTWISE_W + 16 * (thread_index() & 15)),
          y((block_y() - p.first_row) * LFV_POINTWISE_H + (thread_index() >> 4))
    {
    }

    /* From another picture whose rows are laid out as the source's are. */
    METHOD Words<4> load(int i, u64 picture, int pitch) const
    {
        const int row = y + i * STEP;

        return row < p.h ? load_chunk(p, picture + (int64_t)row * pitch + x, x) : Words<4>{};
    }

    METHOD Words<4> load(int i) const
    {
        return load(i, p.src, p.src_pitch);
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

/* A thread's chunks of one picture, as words. */
typedef u32 ThreadWords[4 * LFV_POINTWISE_ROWS];

/* Runs map(words, plane) on the ThreadWords of N sources, and stores the first. It waits by itself.
 */
template <int N, class Map>
DEV void map_inputs(const LFVKernelInputs &inputs, Map map)
{
    const PointwiseThread at(inputs.frame);
    const int layer = plane_layer(inputs.frame);
    ThreadWords words[N];
    const u32 *out = words[0];

    pdl_wait();
    UNROLL
    for (int i = 0; i < LFV_POINTWISE_ROWS; i++) {
        UNROLL
        for (int n = 0; n < N; n++) {
            const Words<4> chunk =
                n ? at.load(i, inputs.other[n - 1][layer], inputs.other_pitch[n - 1][layer])
                  : at.load(i);

            UNROLL
            for (int k = 0; k < 4; k++)
                words[n][4 * i + k] = chunk.v[k];
        }
    }
    map(words, at.p.index);
    UNROLL
    for (int i = 0; i < LFV_POINTWISE_ROWS; i++)
        store_pixels(at.p, at.x, at.y + i * PointwiseThread::STEP,
                     Words<4>{ { out[4 * i], out[4 * i + 1], out[4 * i + 2], out[4 * i + 3] } });
}

#endif /* LFV_CUDA_DEVICE_POINTWISE_CUH */
