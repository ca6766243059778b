/*
 * Adaptive thresholding against the mean of a window: a box filter on gray values, with threads as
 * strip.cuh shows. Columns outside the picture are loaded as 0. The mirrored border is then made
 * from the prefix sums, P, which are reflected through a point as the columns are about an edge:
 *
 *     columns   c b | a b c            P(-1) = P(0) - b = P(0) + P(1) - P(2)
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/gray.cuh"
#include "cuda/device/strip.cuh"

template <int PIXEL>
struct LocalMean : StripThread<16 / PIXEL, 1> {
    typedef StripThread<16 / PIXEL, 1> Thread;
    typedef typename BoxSum<PIXEL>::Type Sum;
    using Thread::N, Thread::p, Thread::x;
    const LFVBinarizeArgs &a;
    const int radius, w, origin; /* the picture's first column, among the block's */

    METHOD explicit LocalMean(const LFVBinarizeArgs &args)
        : Thread(in_own_frame(args.frame.plane[0], args.frame.batch), args.window / 2, args.rows),
          a(args), radius(a.window / 2), w((p.x1 - p.x0) / PIXEL),
          origin((p.x0 - x) / PIXEL + N * thread_index())
    {
    }

    METHOD Words<4> load_row(int y) const
    {
        return x < 0 ? Words<4>{} : load_chunk(p, src_at(p, x, y), x);
    }

    METHOD Words<4> load(int y) const
    {
        /* One reflection at each edge is enough for all but the flattest pictures. */
        const int below_top = LFV_MAX(y, -y), row = LFV_MIN(below_top, 2 * p.h - 2 - below_top);

        return load_row(map_y(p, row, LFV_BORDER_MIRROR));
    }

    template <int SIGN>
    METHOD void add(u32 *columns, const Words<4> &loaded) const
    {
        if constexpr (PIXEL == 1) {
            accumulate<1, SIGN>(columns, loaded);
        } else {
            UNROLL
            for (int i = 0; i < N; i++)
                columns[i] += SIGN * (int)gray_of<PIXEL>(a.gray, loaded, i);
        }
    }

    METHOD Sum &prefix(int column) const
    {
        return Thread::template entry<Sum>((u32)(origin + column) / N, (u32)(origin + column) % N);
    }

    /* A window may be many times as wide as the picture. */
    METHOD Sum mirrored_prefix(int column) const
    {
        Sum sum = 0, sign = 1;

        if (w == 1)
            return prefix(0) + column * (prefix(1) - prefix(0));
        for (; column < 0 || column > w; sign = -sign) {
            const int edge = column < 0 ? 0 : w - 1;

            sum += sign * (prefix(edge) + prefix(edge + 1));
            column = 2 * edge + 1 - column;
        }
        return sum + sign * prefix(column);
    }

    METHOD void mirror_border() const
    {
        const int columns = N * block_threads();

        if (origin <= 0 && origin + w >= columns)
            return;
        NO_UNROLL
        for (int i = thread_index(); i < 2 * radius; i += block_threads()) {
            const int column = i < radius ? -1 - i : w + 1 + i - radius;

            if ((u32)(origin + column) < (u32)columns)
                prefix(column) = mirrored_prefix(column);
        }
        syncthreads();
    }

    METHOD void write(int y, const u32 *columns) const
    {
        const Words<4> centre = load_row(y);
        const u32 white = pixel_of<PIXEL>(a.gray, a.gray.max_value),
                  flip = a.gray.invert ? white : 0;
        Sum left[N], right[N];
        Words<4> out = {};

        Thread::template share_prefix_sums<Sum>(columns);
        mirror_border();
        Thread::fetch(left, -radius);
        Thread::fetch(right, radius + 1);
        UNROLL
        for (int i = 0; i < N; i++) {
            const u32 gray = gray_of<PIXEL>(a.gray, centre, i);
            /* The margin is so limited that the top bit is this difference's sign. */
            const Sum excess =
                (Sum)a.margin + right[i] - left[i] - (Sum)gray * (u32)(a.window * a.window);
            const u32 pixel =
                (int)gray <= a.upper ? (excess >> (8 * sizeof(Sum) - 1) ? white : 0) ^ flip : 0;

            out.v[i * PIXEL / 4] += pixel << 8 * (i * PIXEL % 4);
        }
        Thread::store(y, out);
    }
};

template <int PIXEL>
DEV void local_mean(const LFVBinarizeArgs &a)
{
    const LocalMean<PIXEL> box(a);

    box.prefetch();
    pdl_wait();
    slide_box(box, box.radius);
}

GRAY_KERNELS(local_mean, LFV_STRIP_MAX_THREADS, LFVBinarizeArgs)
