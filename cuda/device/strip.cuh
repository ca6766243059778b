/*
 * Strip kernels: wide separable filters. A block goes down a strip of rows. For each, a thread sums
 * the N columns of its chunk, and shares the sums with the block.
 *
 *     threads   | halo | t1   | t2   | ... | halo |     In shared memory a spare entry follows
 *     sums      | ..._ | ..._ | ..._ |                  the sums of each thread, so that lanes
 *                                                       keep to banks of their own.
 *
 * For a box the sums run on from row to row, and what is shared is their prefix sums: a row of a
 * summed-area table. A window's sum is the difference of two of them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_DEVICE_STRIP_CUH
#define LFV_CUDA_DEVICE_STRIP_CUH

#include "reduce.cuh"

/* What holds the sum of the largest box. */
template <int BYTES>
struct BoxSum {
    typedef u32 Type;
};

template <>
struct BoxSum<2> {
    typedef u64 Type;
};

DEV u32 sum_of_lanes(u32 v)
{
    return warp_sum(v);
}

DEV u64 sum_of_lanes(u64 v)
{
    return warp_sum_64(v);
}

/* Adds a chunk's levels to their columns, or with a SIGN of -1 takes them away. */
template <int BYTES, int SIGN>
DEV void accumulate(u32 *columns, const Words<4> &w)
{
    const int EACH = 4 / BYTES;

    UNROLL
    for (int i = 0; i < 4 * EACH; i++) {
        const u32 tap = (u32)(SIGN & 255) << 8 * (i % EACH);

        columns[i] = EACH == 4 ? dp4a_signed(w.v[i / EACH], tap, columns[i])
                               : dp2a_lo_signed(w.v[i / EACH], tap, columns[i]);
    }
}

/* A thread's place in a strip. Neighbouring threads take the CHANNELS in turn. */
template <int SAMPLES, int CHANNELS>
struct StripThread {
    static const int N = SAMPLES, LOG2_N = N == 16 ? 4 : N == 8 ? 3 : 2;
    const Plane p;
    const int halo, x, first, end;
    const int reader; /* the thread; in the halo, whose results are not used, the nearest inside */

    METHOD StripThread(const Plane &plane, int radius, int rows)
        : p(plane), halo(lfv_strip_halo(radius, N, CHANNELS)),
          x(16 * (block_x() * (block_threads() - 2 * halo) + thread_index() - halo)),
          first((block_y() - p.first_row) * rows), end(LFV_MIN(first + rows, p.h)),
          reader(opt_barrier(LFV_CLIP(thread_index(), halo, block_threads() - halo - 1)))
    {
    }

    /* Whether the whole block lies beyond its plane. */
    METHOD bool is_idle() const
    {
        return x - 16 * (thread_index() - halo) >= p.x1;
    }

    /* Asks L2 for the block's own rows, a sector for each two threads. */
    METHOD void prefetch() const
    {
        for (int y = first; y < end && x >= p.x0 && x < p.x1 && x % 32 == 0; y++)
            prefetch_l2(src_at(p, x, y));
    }

    METHOD void store(int y, const Words<4> &chunk) const
    {
        if (reader == thread_index())
            store_pixels(p, x, y, chunk);
    }

    template <class Sum>
    static METHOD Sum &entry(int thread, int i)
    {
        return shared<Sum>(LFV_STRIP_SCRATCH + sizeof(Sum) * (thread * (N + 1) + i));
    }

    template <class Sum>
    static METHOD void share(const Sum *sums)
    {
        UNROLL
        for (int i = 0; i < N; i++)
            entry<Sum>(thread_index(), i) = sums[i];
    }

    /* The N sums that lie this many samples to the right of the thread's own. */
    template <class Sum>
    METHOD void fetch(Sum *sums, int offset) const
    {
        const int skipped = offset & (N - 1);
        const int start = opt_barrier(
            LFV_STRIP_SCRATCH +
            sizeof(Sum) * ((reader + (offset >> LOG2_N) * CHANNELS) * (N + 1) + skipped));
        const int in_next_chunk = opt_barrier(start + sizeof(Sum) * (CHANNELS * (N + 1) - N));

        UNROLL
        for (int i = 0; i < N; i++)
            sums[i] = shared<Sum>((skipped < N - i ? start : in_next_chunk) + sizeof(Sum) * i);
    }

    /* For each column, the sum of all before it in the block and channel. Ends with a barrier. */
    template <class Sum>
    static METHOD void share_prefix_sums(const u32 *columns)
    {
        const int channel = thread_index() & (CHANNELS - 1);
        Sum own = 0, before[N];

        UNROLL
        for (int i = 0; i < N; i++)
            own += columns[i];
        const Sum through = warp_inclusive_sum(own, CHANNELS);

        if (lane_index() >= 32 - CHANNELS)
            shared<Sum>(8 * (32 * channel + warp_index())) = through;
        before[0] = through - own;
        syncthreads();
        UNROLL
        for (int c = 0; c < CHANNELS; c++) {
            const Sum earlier_warps = sum_of_lanes(
                lane_index() < warp_index() ? shared<Sum>(8 * (32 * c + lane_index())) : 0);

            before[0] += c == channel ? earlier_warps : 0;
        }
        UNROLL
        for (int i = 1; i < N; i++)
            before[i] = before[i - 1] + columns[i - 1];
        share(before);
        syncthreads();
    }
};

/*
 * Slides a box down a strip. A Box is a StripThread with load(y) for any row, add<SIGN>(columns,
 * loaded), and write(y, columns). Loading and adding are apart, so that several rows are in flight.
 */
template <class Box>
DEV void slide_box(const Box &box, int radius)
{
    const int BATCH = 8;
    u32 columns[Box::N] = {};

    NO_UNROLL
    for (int y = box.first - radius; y < box.first + radius; y += BATCH) {
        Words<4> rows[BATCH];

        UNROLL
        for (int k = 0; k < BATCH; k++)
            rows[k] = y + k < box.first + radius ? box.load(y + k) : Words<4>{};
        UNROLL
        for (int k = 0; k < BATCH; k++)
            box.template add<1>(columns, rows[k]);
    }
    Words<4> entering = box.load(box.first + radius);

    NO_UNROLL
    for (int y = box.first; y < box.end; y++) {
        box.template add<1>(columns, entering);
        entering = box.load(y + 1 + radius);
        const Words<4> leaving = box.load(y - radius);

        box.write(y, columns);
        box.template add<-1>(columns, leaving);
    }
}

#endif /* LFV_CUDA_DEVICE_STRIP_CUH */
