/*
 * The median of a square of 3, 5 or 7, by sorting networks that neighbours share, after Adams,
 * "Fast median filters using separable sorting networks", SIGGRAPH 2021. Threads lie as stencil.cuh
 * shows.
 *
 *     . t t t t .     The 5x5 windows of 2x2 outputs. All four hold the core, c, which is merged
 *     l c c c c r     from sorted columns that the tiles beside it use too. Two hold the column
 *     l c c c c r     l, and two r. Last, each takes its own part of the row t or b. After each
 *     l c c c c r     merge, the values that can no longer be the median are forgotten.
 *     l c c c c r
 *     . b b b b .     A register holds a sample of each half of the thread's chunk.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "sorting.cuh"
#include "cuda/device/stencil.cuh"

template <class Sample, int RADIUS>
struct Median {
    typedef StencilRow<Sample, RADIUS> Row;
    static const int ROWS = 2, HALF = Row::SAMPLES / 2, CORE = 2 * RADIUS, WIDTH = HALF + CORE;

    /* Samples i and i + HALF. A byte is doubled, which keeps the order and needs no zeros. */
    static METHOD u32 pair_at(const Row &row, int i)
    {
        return prmt(row.word_with(i), row.word_with(i + HALF),
                    (sizeof(Sample) == 1 ? 0x4400 : 0x5410) + 0x1111 * Row::byte_of(i));
    }

    static METHOD Words<4> to_chunk(const u32 *pairs)
    {
        Words<4> out;

        UNROLL
        for (int i = 0; i < 2; i++) {
            const u32 a =
                sizeof(Sample) == 1 ? prmt(pairs[4 * i], pairs[4 * i + 1], 0x6240) : pairs[2 * i];
            const u32 b = sizeof(Sample) == 1 ? prmt(pairs[4 * i + 2], pairs[4 * i + 3], 0x6240)
                                              : pairs[2 * i + 1];

            out.v[i] = prmt(a, b, 0x5410);
            out.v[2 + i] = prmt(a, b, 0x7632);
        }
        return out;
    }

    template <int COUNT>
    static METHOD Sorted<2 * CORE * COUNT> merge_all(const Sorted<2 * CORE> *lists)
    {
        if constexpr (COUNT == 1)
            return *lists;
        else
            return merge(merge_all<COUNT - 1>(lists), lists[COUNT - 1]);
    }

    METHOD void operator()(Words<4> *out, int at, int channels, int) const
    {
        u32 in[(CORE + 2) * WIDTH], medians[ROWS][HALF];
        Sorted<CORE> columns[WIDTH];
        Sorted<2 * CORE> column_pairs[WIDTH / 2 - 1];

        UNROLL
        for (int y = 0; y < CORE + 2; y++) {
            Row row;

            row.load(at + (y - RADIUS) * LFV_STENCIL_PITCH, channels);
            UNROLL
            for (int x = 0; x < WIDTH; x++)
                in[y * WIDTH + x] = pair_at(row, x - RADIUS);
        }
        UNROLL
        for (int x = 0; x < WIDTH; x++)
            columns[x] = sort<CORE, WIDTH>(&in[WIDTH + x]);
        UNROLL
        for (int i = 0; i < LFV_COUNT(column_pairs); i++)
            column_pairs[i] = merge(columns[2 * i + 1], columns[2 * i + 2]);
        UNROLL
        for (int x = 0; x < HALF; x += 2) {
            const auto core = candidates<2 * CORE + 1>(merge_all<RADIUS>(&column_pairs[x / 2]));
            const Sorted<CORE + 2> with_side[] = { candidates<CORE + 1>(merge(core, columns[x])),
                                                   candidates<CORE + 1>(
                                                       merge(core, columns[x + CORE + 1])) };

            UNROLL
            for (int y = 0; y < 2; y++) {
                const u32 *row = &in[y * (CORE + 1) * WIDTH + x];
                const Sorted<CORE> middle = sort<CORE, 1>(row + 1);

                UNROLL
                for (int side = 0; side < 2; side++)
                    medians[y][x + side] =
                        candidates<0>(merge(with_side[side],
                                            merge(middle, sort<1, 1>(row + side * (CORE + 1)))))
                            .v[0];
            }
        }
        UNROLL
        for (int y = 0; y < ROWS; y++)
            out[y] = to_chunk(medians[y]);
    }
};

template <class Sample, int RADIUS>
DEV void median_network(const LFVKernelFrame &f)
{
    run_stencil<Sample, RADIUS>(f, Median<Sample, RADIUS>());
}

STENCIL_KERNELS(median_network, 1, LFVKernelFrame)
STENCIL_KERNELS(median_network, 2, LFVKernelFrame)
STENCIL_KERNELS(median_network, 3, LFVKernelFrame)
