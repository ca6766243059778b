/*
 * Boxes and binomial blurs that are too large for matrix.cu, with a replicated border. Threads lie
 * as strip.cuh shows, and each chunk is made planar, as channels.cuh shows. A binomial blur weighs
 * each tap, down and then across.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/channels.cuh"
#include "cuda/device/strip.cuh"

template <class Sample, int CHANNELS>
struct Strip : StripThread<16 / sizeof(Sample), CHANNELS> {
    typedef StripThread<16 / sizeof(Sample), CHANNELS> Thread;
    using Thread::N, Thread::p, Thread::x;
    const LFVStripArgs &a;
    int from;     /* the byte at which it loads: x, or in the nearest group that has some picture */
    u32 picks[4]; /* at the border: how each word is made of those that were loaded */
    bool at_border;

    METHOD explicit Strip(const LFVStripArgs &args)
        : Thread(own_plane(args.frame), args.radius_x, args.rows), a(args)
    {
        const int group = x & -16 * CHANNELS,
                  nearest = LFV_CLIP(group, 0, (p.x1 - 1) & -16 * CHANNELS);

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

    METHOD int slot() const
    {
        return lfv_slot(p.index, thread_index() & (CHANNELS - 1));
    }

    METHOD Words<4> load(int y) const
    {
        return load_chunk(p, src_at(p, from, LFV_CLIP(y, 0, p.h - 1)), from);
    }

    METHOD Words<4> unpack(const Words<4> &loaded) const
    {
        const Words<4> w = to_planar_levels<Sample>(a.frame, loaded, CHANNELS);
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

    METHOD void store_levels(int y, const u32 *levels) const
    {
        Thread::store(y,
                      from_planar_levels<Sample>(a.frame, pack_levels<Sample>(levels), CHANNELS));
    }
};

DEV u32 mean_of(u32 sum, const LFVDivision &area)
{
    return lfv_divide(sum, area);
}

/* The estimate in float is off by at most one. */
DEV u32 mean_of(u64 sum, const LFVDivision &area)
{
    const u32 estimate = (u32)((float)sum * rcp_approx(area.divisor));
    const int left = (u32)sum - estimate * area.divisor;

    return estimate + (left >= (int)area.divisor) - (left < 0);
}

template <class Sample, int CHANNELS>
struct MeanBox : Strip<Sample, CHANNELS> {
    typedef Strip<Sample, CHANNELS> Base;
    typedef typename BoxSum<sizeof(Sample)>::Type Sum;
    using Base::a, Base::N;

    METHOD explicit MeanBox(const LFVStripArgs &args) : Base(args)
    {
    }

    template <int SIGN>
    METHOD void add(u32 *columns, const Words<4> &loaded) const
    {
        accumulate<sizeof(Sample), SIGN>(columns, Base::unpack(loaded));
    }

    METHOD void write(int y, const u32 *columns) const
    {
        Sum left[N], right[N];
        u32 means[N];

        Base::template share_prefix_sums<Sum>(columns);
        Base::fetch(left, -a.radius_x);
        Base::fetch(right, a.radius_x + 1);
        UNROLL
        for (int i = 0; i < N; i++)
            means[i] = mean_of(right[i] - left[i], a.area);
        Base::store_levels(y, means);
    }
};

template <class Sample, int CHANNELS>
DEV void strip_mean(const LFVStripArgs &a)
{
    const MeanBox<Sample, CHANNELS> box(a);

    box.prefetch();
    pdl_wait();
    if (!box.is_idle())
        slide_box(box, a.radius_y);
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
        s.store_levels(y, levels);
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

STRIP_KERNEL(strip_mean, u8, LFV_STRIP_MAX_THREADS)
STRIP_KERNEL(strip_mean, u16, LFV_STRIP_MAX_THREADS)
STRIP_KERNEL(strip_sharpen, u8, LFV_STRIP_THREADS)
STRIP_KERNEL(strip_sharpen, u16, LFV_STRIP_THREADS)
