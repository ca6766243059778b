/*
 * What the kernels of a warp share: the map of a block's plane, and the levels of its source.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_WARP_SOURCE_CUH
#define LFV_CUDA_WARP_SOURCE_CUH

#include "args.h"
#include "cuda/device/plane.cuh"

/* A thread writes LFV_WARP_ROWS pixels of this column, from own_first_row() down. */
DEV int own_column()
{
    return block_x() * LFV_WARP_W + (u32)thread_index() % LFV_WARP_W;
}

DEV int own_first_row(const Plane &p)
{
    return (block_y() - p.first_row) * LFV_WARP_H +
           (u32)thread_index() / LFV_WARP_W * LFV_WARP_ROWS;
}

/* It may read what the kernel before has written, and so comes after pdl_wait(). */
DEV LFVWarpMap own_map(const LFVWarpArgs &a)
{
    LFVWarpMap map = a.map[plane_layer(a.frame)];

    if (a.transform.first)
        lfv_warp_move(&map, (const LFVTransform *)of_frame(a.transform));
    return map;
}

template <class Sample>
struct WarpSource {
    const LFVKernelFrame &f;
    const LFVWarpMap &map;
    const Plane &p;

    METHOD u32 to_level(u32 word) const
    {
        return sizeof(Sample) == 1 ? word : level_in<u16>(word, 0, f.shift, max_value_of<u16>(f));
    }

    METHOD u32 level_at(u64 at) const
    {
        return to_level(sizeof(Sample) == 1 ? load_8(at) : load_16(at));
    }

    /* The level of the constant border, in the channel that starts at this byte of a pixel. */
    METHOD u32 black(int byte) const
    {
        return to_level((Sample)(p.fill >> 8 * byte));
    }

    METHOD void store(u64 at, u32 level) const
    {
        if (sizeof(Sample) == 1)
            store_8(at, level);
        else
            store_16(at, level << f.shift);
    }

    METHOD int index_of(int i, int n) const
    {
        return f.border == LFV_BORDER_REPLICATE ? LFV_CLIP(i, 0, n - 1)
               : (u32)i < (u32)n                ? i
               : f.border == LFV_BORDER_ZERO    ? -1
                                                : index_outside(i, n, f.border);
    }

    /* The column or the row that stands for any position; negative for the constant border. */
    METHOD int column(int x) const
    {
        return index_of(x, map.w);
    }

    METHOD int row(int y) const
    {
        return index_of(y, map.h);
    }
};

#endif /* LFV_CUDA_WARP_SOURCE_CUH */
