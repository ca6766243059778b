/*
 * Stencil kernels: each sample from a small square around it. A block loads a tile and its halo
 * into shared memory, and makes it planar, as channels.cuh shows.
 *
 *     byte -64     0      16           256    320     word | chunk | word
 *     row 0 | halo | t0   | t1   | ... | halo |       . . . . . . . . . .
 *         2 | halo | t16  | t17  | ... | halo |       . .  | x x x |  . .
 *           :                                 :       . .  | x x x |  . .
 *        14 | halo | t112 | t113 | ... | halo |       . . . . . . . . . .
 *
 * A thread writes two rows of one chunk. It reads rows of that chunk, with a word or two from each
 * side. Tiles are small, so that some blocks compute while others load.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_DEVICE_STENCIL_CUH
#define LFV_CUDA_DEVICE_STENCIL_CUH

#include "channels.cuh"

static_assert(LFV_STENCIL_W == 16 * 16, "16 threads across");

/* A thread's chunk of one row, with at least RADIUS samples of the same channel on each side. */
template <class Sample, int RADIUS>
struct StencilRow {
    static const int SAMPLES = 16 / sizeof(Sample),
                     SIDE = LFV_DIV_UP(RADIUS * (int)sizeof(Sample), 4);
    Words<SIDE> before, after;
    Words<4> chunk;

    METHOD void load(int at, int channels)
    {
        before = shared<Words<SIDE>>(at - 16 * channels + 16 - 4 * SIDE);
        chunk = shared<Words<4>>(at);
        after = shared<Words<SIDE>>(at + 16 * channels);
    }

    /* Samples count from the chunk's first, and must be known at compile time. */
    METHOD u32 word_with(int sample) const
    {
        const int i = sample * (int)sizeof(Sample) >> 2;

        return i < 0 ? before.v[SIDE + i] : i < 4 ? chunk.v[i] : after.v[LFV_MIN(i - 4, SIDE - 1)];
    }

    static METHOD int byte_of(int sample)
    {
        return sample * (int)sizeof(Sample) & 3;
    }

    METHOD u32 level(int sample) const
    {
        return level_in<Sample>(word_with(sample), 8 * byte_of(sample), 0, 0xFFFF);
    }

    /* The word that starts with this sample. Beyond the radius it may hold anything. */
    METHOD u32 word_from(int sample) const
    {
        return byte_of(sample) ? prmt(word_with(sample), word_with(sample + SAMPLES / 4),
                                      0x3210 + 0x1111 * byte_of(sample))
                               : word_with(sample);
    }
};

template <class Sample>
DEV void make_tile_planar(const LFVKernelFrame &f, int rows, int channels)
{
    const int end = rows * LFV_STENCIL_PITCH;

    NO_UNROLL
    for (int at = 16 * thread_index(); at - 16 * lane_index() < end;
         at += 16 * LFV_STENCIL_THREADS) {
        const Words<4> w =
            to_planar_levels<Sample>(f, at < end ? shared<Words<4>>(at) : Words<4>{}, channels);

        if (at < end)
            shared<Words<4>>(at) = w;
    }
    syncthreads();
}

/*
 * Runs filter(out, at, channels, slot), which writes the levels of Filter::ROWS chunks below each
 * other. The first of them has its source in shared memory at that offset. It waits by itself.
 */
template <class Sample, int RADIUS, class Filter>
DEV void run_stencil(const LFVKernelFrame &f, Filter filter)
{
    const Plane p = own_plane(f);
    const int x = block_x() * LFV_STENCIL_W, y = (block_y() - p.first_row) * LFV_STENCIL_H;
    const int channels = channels_of<Sample>(p), reach = RADIUS << p.log2_pixel;
    const int column = 16 * (thread_index() & 15), first = LFV_STENCIL_ROWS * (thread_index() >> 4);
    const int slot = lfv_slot(p.index, thread_index() & (channels - 1));

    static_assert(RADIUS <= LFV_STENCIL_RADIUS && LFV_STENCIL_ROWS % Filter::ROWS == 0, "the tile");
    prefetch_pixels<LFV_STENCIL_THREADS, LFV_STENCIL_W, LFV_STENCIL_H>(p, x, y);
    pdl_wait();
    if (x >= p.x1)
        return;
    load_tile<LFV_STENCIL_THREADS>(p, f.border,
                                   { x - LFV_STENCIL_HALO, y - RADIUS, LFV_STENCIL_PITCH,
                                     LFV_STENCIL_H + 2 * RADIUS, x - reach,
                                     LFV_MIN(x + LFV_STENCIL_W, p.x1) + reach });
    if (channels > 1 || f.valid != ~0u)
        make_tile_planar<Sample>(f, LFV_STENCIL_H + 2 * RADIUS, channels);
    NO_UNROLL
    for (int row = first; row < first + LFV_STENCIL_ROWS; row += Filter::ROWS) {
        Words<4> out[Filter::ROWS];

        filter(out, (row + RADIUS) * LFV_STENCIL_PITCH + LFV_STENCIL_HALO + column, channels, slot);
        UNROLL
        for (int i = 0; i < Filter::ROWS; i++)
            store_pixels(p, x + column, y + row + i,
                         from_planar_levels<Sample>(f, out[i], channels));
    }
}

/* Defines NAME_TYPE_RADIUS, which runs NAME<TYPE, RADIUS>(). */
#define STENCIL_KERNEL(name, Sample, radius, Args)                       \
    KERNEL(LFV_STENCIL_THREADS) name##_##Sample##_##radius(const Args a) \
    {                                                                    \
        name<Sample, radius>(a);                                         \
    }

#define STENCIL_KERNELS(name, radius, Args) \
    STENCIL_KERNEL(name, u8, radius, Args)  \
    STENCIL_KERNEL(name, u16, radius, Args)

#endif /* LFV_CUDA_DEVICE_STENCIL_CUH */
