/*
 * Moves pixels between planes, registers and shared memory. Borders, crops and unaligned
 * memory are all dealt with here, and no byte outside the picture is read or written.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_KERNELS_PLANE_CUH
#define LFV_CUDA_KERNELS_PLANE_CUH

#include "core/border.h"
#include "ptx.cuh"

typedef LFVKernelPlane Plane;

DEV int lane_index()
{
    return thread_index() & 31;
}

DEV int warp_index()
{
    return thread_index() >> 5;
}

/* Which of a launch's planes this block works on. */
DEV int plane_slot(const LFVKernelFrame &f)
{
    return (block_y() >= f.plane[1].first_row) + (block_y() >= f.plane[2].first_row) +
           (block_y() >= f.plane[3].first_row);
}

DEV u64 src_at(const Plane &p, int x, int y)
{
    return p.src + (int64_t)y * p.src_pitch + x;
}

DEV u64 dst_at(const Plane &p, int x, int y)
{
    return p.dst + (int64_t)y * p.dst_pitch + x;
}

DEV bool is_whole(const Plane &p, int x, int bytes)
{
    return x >= p.whole0 && x + bytes <= p.whole1;
}

/* i / n, for i * n below 2^31. */
struct Divider {
    u32 factor;

    METHOD explicit Divider(int n) : factor(0x7FFFFFFFu / n + 1)
    {
    }

    METHOD int operator()(int i) const
    {
        return multiply_high(2 * i, factor);
    }
};

DEV_CALL int index_outside(int i, int n, int border)
{
    return lfv_border_index(i, n, border);
}

/* The row, or the byte of a row, that stands for a position; negative for the constant border. */
DEV int map_y(const Plane &p, int y, int border)
{
    return (u32)y < (u32)p.h ? y : index_outside(y, p.h, border);
}

DEV int map_x(const Plane &p, int x, int border)
{
    int log2 = p.log2_pixel, pixel = index_outside((x - p.x0) >> log2, (p.x1 - p.x0) >> log2, border);

    return pixel < 0 ? -1 : p.x0 + (pixel << log2) + (x & ((1 << log2) - 1));
}

/* Bytes [first, end) of a word, with zeros for the rest. */
DEV u32 load_part(u64 at, int first, int end)
{
    u32 word = 0;

    UNROLL
    for (int b = 0; b < 4; b++)
        if (b >= first && b < end)
            word |= load_8(at + b) << 8 * b;
    return word;
}

DEV_CALL void store_part(u64 dst, u64 src, u32 word, u32 keep, int first, int end)
{
    if (keep)
        word = (word & ~keep) | (load_part(src, first, end) & keep);
    UNROLL
    for (int b = 0; b < 4; b++)
        if (b >= first && b < end)
            store_8(dst + b, word >> 8 * b);
}

/* The chunk at byte x of a row, whose address is given. Bytes outside the picture are 0. */
DEV Words<4> load_chunk(const Plane &p, u64 at, int x)
{
    Words<4> w = {};

    if (is_whole(p, x, 16))
        return load_words<4>(at);
    if (x < p.x1) {
        UNROLL
        for (int i = 0; i < 4; i++)
            w.v[i] = load_part(at + 4 * i, p.x0 - x - 4 * i, p.x1 - x - 4 * i);
    }
    return w;
}

/* Writes what lies inside the picture, and takes the channels that are kept from the source. */
template <int N>
DEV void store_pixels(const Plane &p, int x, int y, Words<N> w)
{
    if (y >= p.h)
        return;
    if (is_whole(p, x, 4 * N)) {
        if (p.keep) {
            Words<N> old = load_words<N>(src_at(p, x, y));

            UNROLL
            for (int i = 0; i < N; i++)
                w.v[i] = (w.v[i] & ~p.keep) | (old.v[i] & p.keep);
        }
        store_words(dst_at(p, x, y), w);
    } else if (x < p.x1) {
        UNROLL
        for (int i = 0; i < N; i++, x += 4)
            store_part(dst_at(p, x, y), src_at(p, x, y), w.v[i], p.keep, p.x0 - x, p.x1 - x);
    }
}

/* A rectangle of a plane, with its border, at the start of shared memory. */
struct Tile {
    int x, y;       /* of its first byte; x is a multiple of 16 */
    int pitch, rows;
    int first, end; /* the bytes of each row that are needed; others may hold anything */
};

/*
 * The bytes [x0, x1) and [x2, x3) of each row, one by one. Neighbouring threads take neighbouring
 * bytes, and each has many rows in flight, because the blocks at the edges set the launch's time.
 */
template <int THREADS>
DEV void load_edges(const Plane &p, int border, const Tile &t, int x0, int x1, int x2, int x3)
{
    const int BATCH = 8, count = x1 - x0 + x3 - x2;
    const int log2 = 32 - leading_zeros(LFV_MIN(count, THREADS) - 1), step = THREADS >> log2;

    for (int i = thread_index() & ((1 << log2) - 1); i < count; i += 1 << log2) {
        const int x = i < x1 - x0 ? x0 + i : x3 - count + i, from = map_x(p, x, border);

        for (int row = thread_index() >> log2; row < t.rows; row += BATCH * step) {
            int y[BATCH];
            u32 byte[BATCH];

            UNROLL
            for (int k = 0; k < BATCH; k++)
                y[k] = row + k * step < t.rows ? map_y(p, t.y + row + k * step, border) : -1;
            UNROLL
            for (int k = 0; k < BATCH; k++)
                byte[k] = (from | y[k]) < 0 ? p.fill >> 8 * (x & 3) : load_8(src_at(p, from, y[k]));
            UNROLL
            for (int k = 0; k < BATCH; k++)
                if (row + k * step < t.rows)
                    shared<u8>((row + k * step) * t.pitch + x - t.x) = byte[k];
        }
    }
}

/* Ends with a barrier. */
template <int THREADS>
DEV void load_tile(const Plane &p, int border, const Tile &t)
{
    const int from = LFV_MAX(t.first & ~15, p.whole0), to = LFV_MIN((t.end + 15) & ~15, p.whole1);
    const int across = (to - from) >> 4;
    int left = t.end, right = t.end;

    if (across > 0) {
        const Divider row_of(across);

        for (int i = thread_index(); i < across * t.rows; i += THREADS) {
            int row = row_of(i), x = from + 16 * (i - row * across);
            int y = map_y(p, t.y + row, border), at = row * t.pitch + x - t.x;

            if (y >= 0)
                copy_chunk(at, src_at(p, x, y));
            else
                shared<Words<4>>(at) = { { p.fill, p.fill, p.fill, p.fill } };
        }
        left = LFV_MAX(from, t.first);
        right = LFV_MIN(to, t.end);
    }
    if (t.first < t.end && (t.first < left || right < t.end))
        load_edges<THREADS>(p, border, t, t.first, left, right, t.end);
    await_copies();
    barrier();
}

#endif /* LFV_CUDA_KERNELS_PLANE_CUH */
