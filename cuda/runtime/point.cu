/*
 * Operations on each pixel by itself: binarize, background, and the difference of two pictures.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/background/estimate.h"
#include "cuda/device/gray.cuh"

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

template <int PIXEL>
struct Threshold {
    const LFVKernelGray &g;
    int low, high; /* the values that pass */

    METHOD void operator()(Words<4> &chunk, int, int) const
    {
        Words<4> out = {};

        if (PIXEL == 1) {
            /* In lanes of 16 bits, each comparison leaves its answer in the sign. */
            const u32 from = (0x8000 - low) * 0x10001u, past = (0x7FFF - high) * 0x10001u;

            UNROLL
            for (int i = 0; i < 4; i++) {
                const u32 even = chunk.v[i] & 0x00FF00FF, odd = permute(chunk.v[i], 0, 0x4341);

                out.v[i] =
                    permute((even + from) & ~(even + past), (odd + from) & ~(odd + past), 0xFBD9);
            }
        } else {
            UNROLL
            for (int i = 0; i < 16 / PIXEL; i++) {
                const int v = gray_of<PIXEL>(g, chunk, i);

                if (v >= low && v <= high)
                    out.v[i * PIXEL / 4] |= pixel_of<PIXEL>(g, g.top) << 8 * (i * PIXEL % 4);
            }
        }
        chunk = out;
    }
};

template <int PIXEL>
DEV void binarize(const LFVMapArgs &a)
{
    const Place at(a.frame);
    const LFVKernelGray g = a.gray;

    await_turn();
    const int lowest = frame_gate(g).lowest;

    map_gray(at, Threshold<PIXEL>{ g, g.invert ? 0 : lowest,
                                   g.invert ? LFV_MIN(g.top - lowest, a.upper) : a.upper });
}

/* The estimate is stored so that a warp's 16-byte accesses lie side by side. */
template <int PIXEL>
struct Difference {
    const LFVKernelGray &g;
    u64 table;
    int pitch, depth, rate, first;

    METHOD void operator()(Words<4> &chunk, int x, int y) const
    {
        const u64 at = table + 4 * ((u64)y * pitch + (x & -LFV_POINT_W) / PIXEL) + x % LFV_POINT_W;
        Words<4> estimate[4 / PIXEL], out = {};

        UNROLL
        for (int k = 0; k < 4 / PIXEL; k++)
            estimate[k] = load_words<4>(at + k * LFV_POINT_W);
        UNROLL
        for (int i = 0; i < 16 / PIXEL; i++) {
            const u32 distance =
                lfv_estimate_step(&estimate[i / 4].v[i % 4], gray_of<PIXEL>(g, chunk, i),
                                  PIXEL == 2 ? depth : 8, rate, first);

            out.v[i * PIXEL / 4] |= pixel_of<PIXEL>(g, distance) << 8 * (i * PIXEL % 4);
        }
        UNROLL
        for (int k = 0; k < 4 / PIXEL; k++)
            store_words(at + k * LFV_POINT_W, estimate[k]);
        chunk = out;
    }
};

template <int PIXEL>
DEV void background(const LFVMapArgs &a)
{
    const Place at(a.frame);
    const LFVKernelGray g = a.gray;

    await_turn();
    map_gray(at, Difference<PIXEL>{ g, a.table, a.table_pitch, a.frame.depth, a.rate, a.first });
}

template <int BYTES>
DEV u32 subtract_word(const LFVSubtractArgs &a, u32 x, u32 y)
{
    const int top = BYTES == 1 ? 255 : (1u << (a.frame.depth & 31)) - 1;
    u32 out = 0;

    UNROLL
    for (int i = 0; i < 4; i += BYTES) {
        const int shift = 8 * i + (BYTES == 2 ? a.frame.shift : 0);
        const int difference = (int)(x >> shift & top) - (int)(y >> shift & top) + a.offset;

        out |= (u32)LFV_CLIP(difference, 0, top) << shift;
    }
    return BYTES == 4 ? as_bits(as_float(x) - as_float(y)) : out;
}

template <int BYTES>
DEV void subtract(const LFVSubtractArgs &a)
{
    const Place at(a.frame);
    Plane in_place = at.p;
    Words<4> image[LFV_POINT_ROWS], other[LFV_POINT_ROWS];

    in_place.src = in_place.dst;
    in_place.src_pitch = in_place.dst_pitch;
    await_turn();
    UNROLL
    for (int i = 0; i < LFV_POINT_ROWS; i++) {
        image[i] = at.load(i, true);
        other[i] = at.load(i);
    }
    UNROLL
    for (int i = 0; i < LFV_POINT_ROWS; i++) {
        UNROLL
        for (int k = 0; k < 4; k++) {
            const u32 x = image[i].v[k], y = other[i].v[k];

            image[i].v[k] = subtract_word<BYTES>(a, a.reversed ? y : x, a.reversed ? x : y);
        }
        store_pixels(in_place, at.x, at.y + i * Place::STEP, image[i]);
    }
}

GRAY_KERNELS(binarize, LFV_POINT_THREADS, LFVMapArgs)
GRAY_KERNELS(background, LFV_POINT_THREADS, LFVMapArgs)
GRAY_KERNELS(subtract, LFV_POINT_THREADS, LFVSubtractArgs)

KERNEL(LFV_POINT_THREADS) copy_planes(const LFVKernelFrame f)
{
    const Place at(f);
    Words<4> chunk[LFV_POINT_ROWS];

    await_turn();
    UNROLL
    for (int i = 0; i < LFV_POINT_ROWS; i++)
        chunk[i] = at.load(i);
    UNROLL
    for (int i = 0; i < LFV_POINT_ROWS; i++)
        store_pixels(at.p, at.x, at.y + i * Place::STEP, chunk[i]);
}
