/*
 * Moves pixels between planes, registers and shared memory. Borders, crops and unaligned
 * memory are all dealt with here, and no byte outside the picture is read or written.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_DEVICE_PLANE_CUH
#define LFV_CUDA_DEVICE_PLANE_CUH

#include "vision/base/border.h"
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
DEV int plane_layer(const LFVKernelFrame &f)
{
    return (block_y() >= f.plane[1].first_row) + (block_y() >= f.plane[2].first_row) +
           (block_y() >= f.plane[3].first_row);
}

/* A plane of the first frame, moved to the frame of the batch that this block works on. */
DEV Plane in_own_frame(Plane p, const LFVKernelBatch &batch)
{
    p.src += batch.src[block_z()];
    p.dst += batch.dst[block_z()];
    return p;
}

/* The memory of the frame of the batch that this block works on. */
DEV u64 of_frame(const LFVFrameMemory &memory)
{
    return memory.first + (u32)block_z() * memory.stride;
}

/* The plane that this block works on. */
DEV Plane own_plane(const LFVKernelFrame &f)
{
    return in_own_frame(f.plane[plane_layer(f)], f.batch);
}

/* How levels lie in the samples of an integer format. For bytes, both are constants. */
template <class Sample>
DEV int max_value_of(const LFVKernelFrame &f)
{
    return sizeof(Sample) == 2 ? (1 << f.depth) - 1 : 255;
}

template <class Sample>
DEV int shift_of(const LFVKernelFrame &f)
{
    return sizeof(Sample) == 2 ? f.shift : 0;
}

/* Whether a 16-bit sample has bits to spare above its level, and so can exceed the maximum. */
DEV bool has_headroom(const LFVKernelFrame &f)
{
    return !(f.valid >> 31);
}

/* Two 16-bit samples, each clipped to the maximum value and without the bits below its level. */
DEV u32 valid_levels(u32 word, u32 valid)
{
    return min_u16x2(word, valid) & valid;
}

/* The level of the sample that starts at this bit of a word. */
template <class Sample>
DEV u32 level_in(u32 word, int bit, int shift, u32 max_value)
{
    if (sizeof(Sample) == 1)
        return word >> bit & 255;
    return LFV_MIN(bit ? word >> (16 + shift) : (word & 0xFFFF) >> shift, max_value);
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

/* i / n, for i below 2^20. */
DEV int divide(int i, int n)
{
    return (int)((i + 0.5f) * rcp_approx(n));
}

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
    int log2 = p.log2_pixel,
        pixel = index_outside((x - p.x0) >> log2, (p.x1 - p.x0) >> log2, border);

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

/* N aligned words, of which only so many bytes are in the picture. The rest are 0. */
template <int N>
DEV Words<N> load_first_bytes(u64 at, int count)
{
    Words<N> w;

    if (count >= 4 * N)
        return load_words<N>(at);
    UNROLL
    for (int i = 0; i < N; i++)
        w.v[i] = load_part(at + 4 * i, 0, count - 4 * i);
    return w;
}

DEV_CALL Words<4> load_partial_chunk(u64 at, int first, int end)
{
    Words<4> w;

    UNROLL
    for (int i = 0; i < 4; i++)
        w.v[i] = load_part(at + 4 * i, first - 4 * i, end - 4 * i);
    return w;
}

/* The chunk at byte x of a row, whose address is given. Bytes outside the picture are 0. */
DEV Words<4> load_chunk(const Plane &p, u64 at, int x)
{
    if (is_whole(p, x, 16))
        return load_words<4>(at);
    return x < p.x1 ? load_partial_chunk(at, p.x0 - x, p.x1 - x) : Words<4>{};
}

/*
 * Bytes [first, end), one by one. It is rare, and so out of line. The words come singly, because
 * clang would pass a structure through memory, and on the common path too.
 */
template <int N>
DEV_CALL void store_partly(u64 dst, u64 src, u32 w0, u32 w1, u32 w2, u32 w3, u32 keep, int first,
                           int end)
{
    const u32 w[4] = { w0, w1, w2, w3 };

    UNROLL
    for (int i = 0; i < N; i++, dst += 4, src += 4, first -= 4, end -= 4) {
        const u32 word = keep ? (w[i] & ~keep) | (load_part(src, first, end) & keep) : w[i];

        UNROLL
        for (int b = 0; b < 4; b++)
            if (b >= first && b < end)
                store_8(dst + b, word >> 8 * b);
    }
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
        store_partly<N>(dst_at(p, x, y), src_at(p, x, y), w.v[0], w.v[1 % N], w.v[2 % N],
                        w.v[3 % N], p.keep, p.x0 - x, p.x1 - x);
    }
}

/*
 * Asks L2 for what the picture has of W bytes of H rows, before pdl_wait(). It pays in kernels that
 * are bound by memory; those that do more for each pixel gain next to nothing.
 */
template <int THREADS, int W, int H>
DEV void prefetch_pixels(const Plane &p, int x, int y)
{
    x += 32 * (thread_index() % (W / 32));
    y += thread_index() / (W / 32);
    UNROLL
    for (int i = 0; i < W / 32 * H / THREADS; i++, y += THREADS / (W / 32))
        if (x >= p.x0 && x < p.x1 && y < p.h)
            prefetch_l2(src_at(p, x, y));
}

/* A rectangle of a plane, with its halo, at the start of shared memory. */
struct Tile {
    int x, y; /* of its first byte; x is a multiple of 16 */
    int pitch, rows;
    int first, end; /* the bytes of each row that are needed; others may hold anything */
};

/* One byte of every step-th row, from the plane. BATCH rows are in flight at once. */
template <int BATCH>
DEV void fetch_column(const Plane &p, int border, const Tile &t, int x, int from, int row, int step)
{
    NO_UNROLL
    for (; row < t.rows; row += BATCH * step) {
        int y[BATCH];
        u32 byte[BATCH];

        UNROLL
        for (int k = 0; k < BATCH; k++)
            y[k] = row + k * step < t.rows ? map_y(p, t.y + row + k * step, border) : -1;
        UNROLL
        for (int k = 0; k < BATCH; k++)
            byte[k] = y[k] < 0 ? p.fill >> 8 * (x & 3) : load_8(src_at(p, from, y[k]));
        UNROLL
        for (int k = 0; k < BATCH; k++)
            if (row + k * step < t.rows)
                shared<u8>((row + k * step) * t.pitch + x - t.x) = byte[k];
    }
}

/* The same from the tile itself, or the constant border if from is negative. */
DEV void repeat_column(const Plane &p, const Tile &t, int x, int from, int row, int step)
{
    const int BATCH = 4, end = t.rows * t.pitch;

    step *= t.pitch;
    NO_UNROLL
    for (int at = row * t.pitch; at < end; at += BATCH * step) {
        u32 byte[BATCH];

        UNROLL
        for (int k = 0; k < BATCH; k++)
            byte[k] = from >= 0 && at + k * step < end ? shared<u8>(at + k * step + from - t.x)
                                                       : p.fill >> 8 * (x & 3);
        UNROLL
        for (int k = 0; k < BATCH; k++)
            if (at + k * step < end)
                shared<u8>(at + k * step + x - t.x) = byte[k];
    }
}

/*
 * The needed bytes on both sides of the whole chunks [left, right). The blocks at the edges set the
 * time of a launch, so the border comes from the tile wherever it can, once that has ARRIVED.
 */
template <int THREADS, bool ARRIVED>
DEV void load_edges(const Plane &p, int border, const Tile &t, int left, int right)
{
    const int before = LFV_MAX(left - t.first, 0), count = before + LFV_MAX(t.end - right, 0);
    const int log2 = 32 - clz(LFV_CLIP(count, 1, THREADS) - 1);

    NO_UNROLL
    for (int i = thread_index() & ((1 << log2) - 1); i < count; i += 1 << log2) {
        const int x = i < before ? t.first + i : t.end - count + i, from = map_x(p, x, border);
        const bool in_tile = from < 0 || (from >= left && from < right);

        if (ARRIVED && in_tile)
            repeat_column(p, t, x, from, thread_index() >> log2, THREADS >> log2);
        if (!ARRIVED && !in_tile)
            fetch_column<1024 / THREADS>(p, border, t, x, from, thread_index() >> log2,
                                         THREADS >> log2);
    }
}

/* Whole chunks, across of them from x. Each thread keeps to one column, and so does little else. */
template <int THREADS>
DEV void load_columns(const Plane &p, int border, const Tile &t, int x, int across)
{
    const int step = divide(THREADS, across);
    int row = divide(thread_index(), across);

    if (row >= step)
        return;
    x += 16 * (thread_index() - row * across);
    u32 to = shared_address(row * t.pitch + x - t.x);

    if (t.y >= 0 && t.y + t.rows <= p.h) {
        u64 from = src_at(p, x, t.y + row);

        NO_UNROLL
        for (; row < t.rows; row += step, to += step * t.pitch, from += (int64_t)step * p.src_pitch)
            cp_async_16(to, from);
    } else {
        NO_UNROLL
        for (; row < t.rows; row += step, to += step * t.pitch) {
            const int y = map_y(p, t.y + row, border);

            if (y >= 0)
                cp_async_16(to, src_at(p, x, y));
            else
                store_shared_16(to, { { p.fill, p.fill, p.fill, p.fill } });
        }
    }
}

/* The chunk at byte x of each row, of which the picture has only a part. A thread takes a row. */
template <int THREADS>
DEV void load_partial_column(const Plane &p, int border, const Tile &t, int x)
{
    NO_UNROLL
    for (int row = thread_index(); row < t.rows; row += THREADS) {
        const int y = map_y(p, t.y + row, border);

        shared<Words<4>>(row * t.pitch + x - t.x) =
            y < 0 ? Words<4>{ { p.fill, p.fill, p.fill, p.fill } }
                  : load_partial_chunk(src_at(p, x, y), p.x0 - x, p.x1 - x);
    }
}

/* Ends with a barrier. */
template <int THREADS>
DEV void load_tile(const Plane &p, int border, const Tile &t)
{
    int left = LFV_MAX(t.first & ~15, p.whole0), right = LFV_MIN((t.end + 15) & ~15, p.whole1);

    if (left >= right)
        left = right = t.first;
    const bool at_edge = t.first < left || right < t.end;

    NO_UNROLL
    for (int x = left; x < right; x += 16 * THREADS)
        load_columns<THREADS>(p, border, t, x, LFV_MIN((right - x) >> 4, THREADS));
    if (at_edge) {
        /* A width that is not whole chunks is common, and a left edge within one is rare. */
        if (left < right && right < LFV_MIN(t.end, p.x1)) {
            load_partial_column<THREADS>(p, border, t, right);
            right = p.x1;
            syncthreads(); /* the border overwrites the rest of that chunk */
        }
        load_edges<THREADS, false>(p, border, t, left, right);
    }
    cp_async_wait_all();
    syncthreads();
    if (at_edge) {
        load_edges<THREADS, true>(p, border, t, left, right);
        syncthreads();
    }
}

#endif /* LFV_CUDA_DEVICE_PLANE_CUH */
