/*
 * Separable filters that are too large for matrix.cu, with a replicated border. A block goes down a
 * strip of rows. For each, a thread sums the columns of its chunk, and shares the sums.
 *
 *     threads   | halo | t1 | t2 | ... | halo |     In shared memory a spare entry follows the
 *     sums      | ..._ | ..._ | ..._ |              sums of each thread, so that lanes keep to
 *                                                   banks of their own.
 *
 * A box keeps running sums of its columns, and shares their prefix sums, which are a row of a
 * summed-area table. A binomial blur weighs each tap, down and then across.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/channels.cuh"
#include "cuda/device/reduce.cuh"

/* A thread's place in a strip. Its chunk is one of planar levels, as channels.cuh shows. */
template <class Sample, int CHANNELS>
struct Strip {
    static const int N = 16 / sizeof(Sample), LOG2_N = sizeof(Sample) == 1 ? 4 : 3;
    const LFVKernelFrame &f;
    const Plane p;
    const int halo, x, first, end;
    int reader;   /* the thread; in the halo, whose results are not used, the nearest one inside */
    int from;     /* the byte at which it loads: x, or in the nearest group that has some picture */
    u32 picks[4]; /* at the border: how each word is made of those that were loaded */
    bool at_border;

    METHOD explicit Strip(const LFVStripArgs &a)
        : f(a.frame), p(f.plane[plane_layer(f)]),
          halo(lfv_strip_halo(a.radius_x, sizeof(Sample), CHANNELS)),
          x(16 * (block_x() * (block_threads() - 2 * halo) + thread_index() - halo)),
          first((block_y() - p.first_row) * a.rows), end(LFV_MIN(first + a.rows, p.h))
    {
        const int group = x & -16 * CHANNELS,
                  nearest = LFV_CLIP(group, 0, (p.x1 - 1) & -16 * CHANNELS);

        reader = opt_barrier(LFV_CLIP(thread_index(), halo, block_threads() - halo - 1));
        from = opt_barrier(nearest + x - group);
        at_border = group < p.x0 || group + 16 * CHANNELS > p.x1;
        UNROLL
        for (int i = 0; i < 4; i++) {
            picks[i] = 0;
            UNROLL
            for (int k = 0; k < 4; k++) {
                const int wanted = group + ((4 * i + k) / (int)sizeof(Sample) << p.log2_pixel);
                const int sample = (LFV_CLIP(wanted, p.x0, p.x1 - 1) - nearest) >> p.log2_pixel;
                const int byte = sample * sizeof(Sample) + k % sizeof(Sample);

                picks[i] |= (byte % 8 | (k + byte / 8 * 4) << 16) << 4 * k;
            }
        }
    }

    /* Whether the whole block lies beyond its plane. */
    METHOD bool is_idle() const
    {
        return x - 16 * (thread_index() - halo) >= p.x1;
    }

    METHOD int slot() const
    {
        return lfv_slot(p.index, thread_index() & (CHANNELS - 1));
    }

    /* Asks L2 for the block's own rows, a sector for each two threads. */
    METHOD void prefetch() const
    {
        for (int y = first; y < end && x >= p.x0 && x < p.x1 && x % 32 == 0; y++)
            prefetch_l2(src_at(p, x, y));
    }

    /* Loading and unpacking are apart, so that several rows can be in flight. */
    METHOD Words<4> load(int y) const
    {
        return load_chunk(p, src_at(p, from, LFV_CLIP(y, 0, p.h - 1)), from);
    }

    METHOD Words<4> unpack(const Words<4> &loaded) const
    {
        const Words<4> w = to_planar_levels<Sample>(f, loaded, CHANNELS);
        Words<4> out = w;

        if (at_border) {
            UNROLL
            for (int i = 0; i < 4; i++)
                out.v[i] = prmt(prmt(w.v[0], w.v[1], picks[i]), prmt(w.v[2], w.v[3], picks[i]),
                                picks[i] >> 16);
        }
        return out;
    }

    static METHOD u32 level(const Words<4> &w, int i)
    {
        return level_in<Sample>(w.v[i / (N / 4)], i % (N / 4) * 8 * sizeof(Sample), 0, 0xFFFF);
    }

    template <class Sum>
    static METHOD void share(const Sum *sums)
    {
        UNROLL
        for (int i = 0; i < N; i++)
            shared<Sum>(LFV_STRIP_SCRATCH + sizeof(Sum) * (thread_index() * (N + 1) + i)) = sums[i];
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

    METHOD void store(int y, const u32 *levels) const
    {
        const Words<4> w = from_planar_levels<Sample>(f, pack_levels<Sample>(levels), CHANNELS);

        if (reader == thread_index())
            store_pixels(p, x, y, w);
    }
};

/* Adds a chunk's levels to their columns, or with a SIGN of -1 takes them away. */
template <class Sample, int SIGN>
DEV void accumulate(u32 *columns, const Words<4> &w)
{
    const int EACH = 4 / sizeof(Sample);

    UNROLL
    for (int i = 0; i < 4 * EACH; i++) {
        const u32 tap = (u32)(SIGN & 255) << 8 * (i % EACH);

        columns[i] = EACH == 4 ? dp4a_signed(w.v[i / EACH], tap, columns[i])
                               : dp2a_lo_signed(w.v[i / EACH], tap, columns[i]);
    }
}

DEV u32 sum_of_lanes(u32 v)
{
    return warp_sum(v);
}

DEV u64 sum_of_lanes(u64 v)
{
    return warp_sum_64(v);
}

/* Shares for each column the sum of all before it, in the block and channel. Ends with a barrier.
 */
template <class Sample, int CHANNELS, class Sum>
DEV void share_prefix_sums(const Strip<Sample, CHANNELS> &s, const u32 *columns)
{
    const int N = Strip<Sample, CHANNELS>::N, channel = thread_index() & (CHANNELS - 1);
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
    s.share(before);
    syncthreads();
}

/* What holds the sum of the largest box. */
template <class Sample>
struct BoxSum {
    typedef u32 Type;
};

template <>
struct BoxSum<u16> {
    typedef u64 Type;
};

DEV u32 mean_of(u32 sum, const LFVDivision &area)
{
    return (u64)sum * area.factor >> area.shift;
}

/* The estimate in float is off by at most one. */
DEV u32 mean_of(u64 sum, const LFVDivision &area)
{
    const u32 estimate = (u32)((float)sum * rcp_approx(area.divisor));
    const int left = (u32)sum - estimate * area.divisor;

    return estimate + (left >= (int)area.divisor) - (left < 0);
}

template <class Sample, int CHANNELS>
DEV void strip_mean(const LFVStripArgs &a)
{
    typedef typename BoxSum<Sample>::Type Sum;
    const int N = Strip<Sample, CHANNELS>::N, BATCH = 8;
    const Strip<Sample, CHANNELS> s(a);
    u32 columns[N] = {}, means[N];
    Sum left[N], right[N];

    s.prefetch();
    pdl_wait();
    if (s.is_idle())
        return;
    NO_UNROLL
    for (int y = s.first - a.radius_y; y < s.first + a.radius_y; y += BATCH) {
        Words<4> rows[BATCH];

        UNROLL
        for (int k = 0; k < BATCH; k++)
            rows[k] = y + k < s.first + a.radius_y ? s.load(y + k) : Words<4>{};
        UNROLL
        for (int k = 0; k < BATCH; k++)
            accumulate<Sample, 1>(columns, s.unpack(rows[k]));
    }
    Words<4> entering = s.load(s.first + a.radius_y);

    NO_UNROLL
    for (int y = s.first; y < s.end; y++) {
        accumulate<Sample, 1>(columns, s.unpack(entering));
        entering = s.load(y + 1 + a.radius_y);
        const Words<4> leaving = s.load(y - a.radius_y);

        share_prefix_sums<Sample, CHANNELS, Sum>(s, columns);
        s.fetch(left, -a.radius_x);
        s.fetch(right, a.radius_x + 1);
        UNROLL
        for (int i = 0; i < N; i++)
            means[i] = mean_of(right[i] - left[i], a.area);
        s.store(y, means);
        accumulate<Sample, -1>(columns, s.unpack(leaving));
    }
}

template <class Sample, int CHANNELS>
DEV void strip_sharpen(const LFVStripArgs &a)
{
    const int N = Strip<Sample, CHANNELS>::N;
    const Strip<Sample, CHANNELS> s(a);
    const LFVFinishTerms terms = a.terms[s.slot()];

    pdl_wait();
    if (s.is_idle())
        return;
    NO_UNROLL
    for (int y = s.first; y < s.end; y++) {
        u64 columns[N] = {}, sums[N] = {};
        u32 levels[N];

        UNROLL_4
        for (int k = 0; k <= 2 * a.radius_y; k++) {
            const Words<4> row = s.unpack(s.load(y - a.radius_y + k));

            UNROLL
            for (int i = 0; i < N; i++)
                columns[i] += (u64)a.taps[s.slot()][1][k] * s.level(row, i);
        }
        syncthreads();
        s.share(columns);
        syncthreads();
        NO_UNROLL
        for (int k = 0; k <= 2 * a.radius_x; k++) {
            s.fetch(columns, k - a.radius_x);
            UNROLL
            for (int i = 0; i < N; i++)
                sums[i] += a.taps[s.slot()][0][k] * columns[i];
        }
        const Words<4> centre = s.unpack(s.load(y));

        UNROLL
        for (int i = 0; i < N; i++)
            levels[i] = lfv_finish_sharpen(terms, s.level(centre, i), 2 * sums[i] >> terms.bits,
                                           max_value_of<Sample>(a.frame));
        s.store(y, levels);
    }
}

/* Defines NAME_TYPE, which runs NAME<TYPE, CHANNELS>() for the channels of the block's plane. */
#define STRIP_KERNEL(name, Sample, threads)                                            \
    KERNEL(threads) name##_##Sample(const LFVStripArgs a)                              \
    {                                                                                  \
        const int channels = channels_of<Sample>(a.frame.plane[plane_layer(a.frame)]); \
                                                                                       \
        if (channels == 1)                                                             \
            name<Sample, 1>(a);                                                        \
        else if (channels == 2)                                                        \
            name<Sample, 2>(a);                                                        \
        else if constexpr (sizeof(Sample) == 1)                                        \
            name<Sample, 4>(a);                                                        \
    }

STRIP_KERNEL(strip_mean, u8, LFV_BOX_MAX_THREADS)
STRIP_KERNEL(strip_mean, u16, LFV_BOX_MAX_THREADS)
STRIP_KERNEL(strip_sharpen, u8, LFV_STRIP_THREADS)
STRIP_KERNEL(strip_sharpen, u16, LFV_STRIP_THREADS)
