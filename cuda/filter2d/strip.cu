/*
 * Separable filters that are too large for matrix.cu, with a replicated border. A block goes down a
 * strip of rows. For each, a thread sums the columns of its chunk, and shares the sums with the
 * block.
 *
 *     thread   | halo | t1 | t2 | ...          | halo |     Sum i of thread t is entry i * threads
 * + t, rows       ^ radius_y above and below                 so that lanes never share a bank.
 *
 * A box keeps running sums of its columns, and shares their prefix sums: a row of a summed-area
 * table. Its cost does not follow its size. A binomial blur weighs each tap, down and then across.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/channels.cuh"
#include "cuda/device/reduce.cuh"

/* A thread's place in a strip. Its chunk is one of planar levels, as channels.cuh shows. */
template <class Sample>
struct Strip {
    static const int N = 16 / sizeof(Sample), LOG2_N = sizeof(Sample) == 1 ? 4 : 3;
    const LFVKernelFrame &f;
    const Plane p;
    const int channels, halo, x, first, end;
    int from;     /* the byte at which it loads: x, or in the nearest group that has some picture */
    u32 picks[4]; /* at the border: how each word is made of those that were loaded */
    bool at_border;

    METHOD explicit Strip(const LFVStripArgs &a)
        : f(a.frame), p(f.plane[plane_layer(f)]), channels(channels_of<Sample>(p)),
          halo(lfv_strip_halo(a.radius_x, sizeof(Sample), channels)),
          x(16 * (block_x() * (block_threads() - 2 * halo) + thread_index() - halo)),
          first((block_y() - p.first_row) * a.rows), end(LFV_MIN(first + a.rows, p.h))
    {
        const int group = x & -16 * channels,
                  nearest = LFV_CLIP(group, 0, (p.x1 - 1) & -16 * channels);

        from = nearest + x - group;
        at_border = group < p.x0 || group + 16 * channels > p.x1;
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
        return lfv_slot(p.index, thread_index() & (channels - 1));
    }

    /* Loading and unpacking are apart, so that several rows can be in flight. */
    METHOD Words<4> load(int y) const
    {
        return load_chunk(p, src_at(p, from, LFV_CLIP(y, 0, p.h - 1)), from);
    }

    METHOD Words<4> unpack(const Words<4> &loaded) const
    {
        const Words<4> w = to_planar_levels<Sample>(f, loaded, channels);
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
    static METHOD Sum &own_sum(int i)
    {
        return shared<Sum>(LFV_STRIP_SCRATCH +
                           sizeof(Sum) * (i * block_threads() + thread_index()));
    }

    /* That of any sample within the radius, counted from the chunk's first. */
    template <class Sum>
    METHOD Sum sum_at(int sample) const
    {
        const int thread = LFV_CLIP(thread_index(), halo, block_threads() - halo - 1);

        return shared<Sum>(LFV_STRIP_SCRATCH +
                           sizeof(Sum) * ((sample & (N - 1)) * block_threads() +
                                          (sample >> LOG2_N) * channels + thread));
    }

    METHOD void store(int y, const u32 *levels) const
    {
        const Words<4> w = from_planar_levels<Sample>(f, pack_levels<Sample>(levels), channels);

        if (thread_index() >= halo && thread_index() < block_threads() - halo)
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

/* Leaves in each sum that of all the block's columns of the channel before it. Ends with a barrier.
 */
template <class Sample, class Sum>
DEV void share_prefix_sums(const Strip<Sample> &s, const u32 *columns)
{
    const int N = Strip<Sample>::N, totals = 8 * (thread_index() & (s.channels - 1));
    Sum before[N + 1] = {};

    UNROLL
    for (int i = 0; i < N; i++)
        before[i + 1] = before[i] + columns[i];
    const Sum through = warp_inclusive_sum(before[N], s.channels);
    Sum base = through - before[N];

    if (lane_index() >= 32 - s.channels)
        shared<Sum>(totals + 32 * warp_index()) = through;
    syncthreads();
    UNROLL_4
    for (int warp = 0; warp < warp_index(); warp++)
        base += shared<Sum>(totals + 32 * warp);
    UNROLL
    for (int i = 0; i < N; i++)
        s.template own_sum<Sum>(i) = base + before[i];
    syncthreads();
}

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

template <class Sample, class Sum>
DEV void strip_mean(const LFVStripArgs &a)
{
    const int N = Strip<Sample>::N, BATCH = 8;
    const Strip<Sample> s(a);
    u32 columns[N] = {}, means[N];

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

        share_prefix_sums<Sample, Sum>(s, columns);
        UNROLL
        for (int i = 0; i < N; i++)
            means[i] = mean_of(s.template sum_at<Sum>(i + a.radius_x + 1) -
                                   s.template sum_at<Sum>(i - a.radius_x),
                               a.area);
        s.store(y, means);
        accumulate<Sample, -1>(columns, s.unpack(leaving));
    }
}

KERNEL(LFV_BOX_MAX_THREADS) strip_mean_u8(const LFVStripArgs a)
{
    strip_mean<u8, u32>(a);
}

KERNEL(LFV_BOX_MAX_THREADS) strip_mean_u16(const LFVStripArgs a)
{
    strip_mean<u16, u64>(a);
}

template <class Sample>
DEV void strip_sharpen(const LFVStripArgs &a)
{
    const int N = Strip<Sample>::N;
    const Strip<Sample> s(a);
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
        UNROLL
        for (int i = 0; i < N; i++)
            s.template own_sum<u64>(i) = columns[i];
        syncthreads();
        NO_UNROLL
        for (int k = 0; k <= 2 * a.radius_x; k++) {
            UNROLL
            for (int i = 0; i < N; i++)
                sums[i] += a.taps[s.slot()][0][k] * s.template sum_at<u64>(i - a.radius_x + k);
        }
        const Words<4> centre = s.unpack(s.load(y));

        UNROLL
        for (int i = 0; i < N; i++)
            levels[i] = lfv_finish_sharpen(terms, s.level(centre, i), 2 * sums[i] >> terms.bits,
                                           max_value_of<Sample>(a.frame));
        s.store(y, levels);
    }
}

KERNEL_INSTANCE(strip_sharpen, u8, u8, LFV_STRIP_THREADS, LFVStripArgs)
KERNEL_INSTANCE(strip_sharpen, u16, u16, LFV_STRIP_THREADS, LFVStripArgs)
