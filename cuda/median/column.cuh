/*
 * What a thread of a median reads, whose window may have any size.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_MEDIAN_COLUMN_CUH
#define LFV_CUDA_MEDIAN_COLUMN_CUH

#include "args.h"
#include "cuda/device/plane.cuh"

/* A column of samples in a strip of rows. */
template <class Sample>
struct Column {
    const Plane p;
    const int x, first, end;

    METHOD Column(const LFVSlidingArgs &a, int sample)
        : p(own_plane(a.frame)), x(sample * (int)sizeof(Sample)),
          first((block_y() - p.first_row) * a.strip), end(LFV_MIN(first + a.strip, p.h))
    {
    }

    METHOD bool is_kept() const
    {
        return p.keep >> 8 * (x & 3) & 1;
    }

    /* These two replicate the border. */
    METHOD u64 row_at(int y) const
    {
        return src_at(p, 0, LFV_CLIP(y, 0, p.h - 1));
    }

    METHOD int neighbour(int dx) const
    {
        const int pixel = 1 << p.log2_pixel, channel = x & (pixel - 1);

        return LFV_CLIP(x + dx * pixel, channel, p.x1 - pixel + channel);
    }
};

template <class Sample>
DEV int level_at(const LFVKernelFrame &f, u64 at)
{
    return level_in<Sample>(sizeof(Sample) == 1 ? load_8(at) : load_16(at), 0, f.shift,
                            max_value_of<Sample>(f));
}

#endif /* LFV_CUDA_MEDIAN_COLUMN_CUH */
