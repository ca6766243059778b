/*
 * The norm of the picture under a template, at each place.
 *
 * A thread takes a column, and slides the sums of its levels and of their squares down it. For each
 * group of rows, these go to shared memory, where each warp turns some of the rows into prefix
 * sums. A place's sums are then the difference of two of those. All sums fit in 32 bits, as the
 * squares of 16-bit levels are taken in two halves.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/reduce.cuh"
#include "cuda/pyramid/plane.cuh"

template <int BYTES, int THREADS>
struct Norms {
    static const int PARTS = 1 + BYTES, GROUP = LFV_NORMS_CELLS / THREADS;
    const LFVCorrelation &c;
    const u64 column;
    const u32 pitch; /* in bytes */
    const int last_row;
    u32 sums[PARTS] = {};

    static METHOD int place_of(int part, int row, int x)
    {
        return 4 * ((part * GROUP + row) * THREADS + x);
    }

    METHOD u32 level_at(int y) const
    {
        return load_16(column + (u64)pitch * (u32)LFV_CLIP(c.y + y, 0, last_row));
    }

    METHOD void add(u32 level, int sign)
    {
        sums[0] += sign * level;
        sums[1] += sign * (BYTES == 1 ? level * level : level * level & 0xFFFF);
        if (BYTES > 1)
            sums[PARTS - 1] += sign * (level * level >> 16);
    }

    /* Adds the rows of place y but for its last. A group of them is in flight at once. */
    METHOD void start_at(int y)
    {
        NO_UNROLL
        for (int left = c.h - 1; left > 0; left -= GROUP, y += GROUP) {
            u32 levels[GROUP];

            UNROLL
            for (int row = 0; row < GROUP; row++)
                levels[row] = level_at(y + row);
            UNROLL
            for (int row = 0; row < GROUP; row++)
                add(row < left ? levels[row] : 0, 1);
        }
    }

    /* The sums have the rows of place y but for its last. */
    METHOD void slide_down(int y)
    {
        u32 entering[GROUP], leaving[GROUP];

        UNROLL
        for (int row = 0; row < GROUP; row++) {
            entering[row] = level_at(y + row + c.h - 1);
            leaving[row] = level_at(y + row);
        }
        UNROLL
        for (int row = 0; row < GROUP; row++) {
            add(entering[row], 1);
            UNROLL
            for (int part = 0; part < PARTS; part++)
                shared<u32>(place_of(part, row, thread_index())) = sums[part];
            add(leaving[row], -1);
        }
    }

    /* Each lane takes a run of columns. */
    static METHOD void scan_row(int row)
    {
        const int RUN = THREADS / 32, at = place_of(0, row, lane_index() * RUN);
        Words<4> run[RUN / 4];
        u32 total = 0;

        UNROLL
        for (int i = 0; i < RUN; i++) {
            if (i % 4 == 0)
                run[i / 4] = shared<Words<4>>(at + 4 * i);
            run[i / 4].v[i % 4] = total += run[i / 4].v[i % 4];
        }
        const u32 before = warp_inclusive_sum(total, 1) - total;

        UNROLL
        for (int i = 0; i < RUN; i++) {
            run[i / 4].v[i % 4] += before;
            if (i % 4 == 3)
                shared<Words<4>>(at + 4 * (i - 3)) = run[i / 4];
        }
    }

    METHOD u32 sum_across(int part, int row) const
    {
        return shared<u32>(place_of(part, row, thread_index() + c.w - 1)) -
               (thread_index() ? shared<u32>(place_of(part, row, thread_index() - 1)) : 0);
    }

    METHOD LFVNorm norm_in_row(int row) const
    {
        return lfv_norm(c.w * c.h, sum_across(0, row),
                        sum_across(1, row) +
                            (BYTES > 1 ? (u64)sum_across(PARTS - 1, row) << 16 : 0));
    }
};

template <int BYTES, int THREADS>
DEV void picture_norms(const LFVCorrelateArgs &a)
{
    typedef Norms<BYTES, THREADS> Block;
    const LFVCorrelation &c = a.shape;
    const LFVGrayPlane picture = of_frame(a.picture);
    const int span_w = lfv_correlation_span_w(&c), tile_w = THREADS - c.w + 1;
    const int x = block_x() * tile_w + thread_index(), top = block_y() * a.norm_rows;
    const int end = LFV_MIN(top + a.norm_rows, lfv_correlation_span_h(&c));
    LFVNorm *norms = (LFVNorm *)of_frame(a.norms) + x;
    Block block = { c, (u64)(picture.levels + LFV_CLIP(c.x + x, 0, picture.w - 1)),
                    2 * (u32)lfv_plane_pitch(picture.w), picture.h - 1 };

    pdl_wait();
    block.start_at(top);
    NO_UNROLL
    for (int y = top; y < end; y += Block::GROUP) {
        block.slide_down(y);
        syncthreads();
        UNROLL
        for (int row = 0; row < Block::PARTS * Block::GROUP; row += THREADS / 32)
            if (row + warp_index() < Block::PARTS * Block::GROUP)
                block.scan_row(row + warp_index());
        syncthreads();
        if (thread_index() < tile_w && x < span_w) {
            UNROLL_4
            for (int row = 0; row < LFV_MIN(Block::GROUP, end - y); row++)
                norms[(y + row) * span_w] = block.norm_in_row(row);
        }
        syncthreads();
    }
}

#define NORMS_KERNEL(BYTES, THREADS)                                            \
    KERNEL(THREADS) picture_norms_##BYTES##_##THREADS(const LFVCorrelateArgs a) \
    {                                                                           \
        picture_norms<BYTES, THREADS>(a);                                       \
    }

NORMS_KERNEL(1, 256)
NORMS_KERNEL(2, 256)
NORMS_KERNEL(1, 512)
NORMS_KERNEL(2, 512)
