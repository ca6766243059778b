/*
 * Morphology with any flat structuring element, by chords (Urbach and Wilkinson, IEEE Trans. Image
 * Processing 17(1), 2008). A chord is an unbroken piece of one of its columns.
 *
 * Table n holds the minimum or maximum of 2^n rows, and is made in shared memory from table n - 1.
 * Two entries of one table cover a chord:
 *
 *     chord of 6   | x x x x x x |        byte  0        4             124
 *     table 2      | a a a a     |    rows 0-7  | lane 0 | lane 1 | ... | lane 31    warp 0
 *                  |     b b b b |         8-15 | lane 0 | lane 1 | ... | lane 31    warp 1 ...
 *
 * Chords at the same byte within a word form a group, which is combined first and then shifted
 * into place once, with bytes from the next lane. chord_program.c lists the lookups.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "minmax.cuh"

#define ROWS (LFV_CHORD_H / (LFV_CHORD_THREADS / 32))

static_assert(LFV_CHORD_W == 4 * 31, "the last lane only feeds its neighbour");
static_assert(LFV_CHORD_PITCH % 16 == 0, "tables are made in chunks");
static_assert(LFV_CHORD_CELL_H * LFV_CHORD_PITCH <= 0xFFFF, "a program's offsets have 16 bits");

/* Makes the next table: each entry with the one reach rows below it. */
template <class M>
DEV void double_runs(int to, int from, int rows, int reach)
{
    NO_UNROLL
    for (int at = 16 * thread_index(); at < rows * LFV_CHORD_PITCH; at += 16 * LFV_CHORD_THREADS) {
        Words<4> a = shared<Words<4>>(from + at);
        Words<4> b = shared<Words<4>>(from + at + reach * LFV_CHORD_PITCH);

        UNROLL
        for (int i = 0; i < 4; i++)
            a.v[i] = combine(M(a.v[i]), M(b.v[i])).word();
        shared<Words<4>>(to + at) = a;
    }
    syncthreads();
}

struct Program {
    u64 at;

    METHOD int next()
    {
        at += 4;
        return load_32(at - 4);
    }
};

template <class M>
DEV void gather_group(M *best, Program &program, int table)
{
    const int phase = program.next(), pairs = program.next();
    M group[ROWS];

    UNROLL
    for (int r = 0; r < ROWS; r++)
        group[r] = M::identity();
    NO_UNROLL
    for (int i = 0; i < pairs; i++) {
        const u32 pair = program.next();
        const int a = table + (pair & 0xFFFF), b = table + (pair >> 16);

        UNROLL
        for (int r = 0; r < ROWS; r++)
            group[r] = combine(group[r], M(shared<u32>(a + r * LFV_CHORD_PITCH)),
                               M(shared<u32>(b + r * LFV_CHORD_PITCH)));
    }
    UNROLL
    for (int r = 0; r < ROWS; r++) {
        u32 word = group[r].word();

        best[r] = combine(best[r],
                          M(funnel_shift_right(word, shfl(word, thread_index() + 1), 8 * phase)));
    }
}

/* A thread takes one word of ROWS rows. */
template <int BYTES, class M>
DEV void chords(const LFVChordArgs &a)
{
    const int layer = plane_layer(a.frame);
    const Plane p = own_plane(a.frame);
    const int x = block_x() * LFV_CHORD_W, y = (block_y() - p.first_row) * LFV_CHORD_H;
    Program program = { a.program[layer] };
    M best[ROWS];

    pdl_wait();
    if (x >= p.x1)
        return;
    UNROLL
    for (int r = 0; r < ROWS; r++)
        best[r] = M::identity();
    for (int cells = program.next(); cells; cells--) {
        const int first = x + program.next(), top = y + program.next(), w = program.next();
        const int rows = LFV_CHORD_H + program.next() - 1;
        const int own = ROWS * warp_index() * LFV_CHORD_PITCH + (first & 12) + 4 * lane_index();
        int table = 0, level = 0;

        load_tile<LFV_CHORD_THREADS>(p, a.frame.border,
                                     { first & ~15, top, LFV_CHORD_PITCH, rows, first,
                                       first + w + LFV_MIN(LFV_CHORD_W, p.x1 - x) });
        for (int groups = program.next(); groups; groups--) {
            for (const int wanted = program.next(); level < wanted; level++) {
                double_runs<M>(a.table_size - table, table, rows + 1 - (2 << level), 1 << level);
                table = a.table_size - table;
            }
            gather_group(best, program, table + own);
        }
        if (cells > 1)
            syncthreads();
    }
    UNROLL
    for (int r = 0; r < ROWS; r++)
        if (4 * lane_index() < LFV_CHORD_W)
            store_pixels<1>(
                p, x + 4 * lane_index(), y + ROWS * warp_index() + r,
                { { BYTES == 2 ? valid_levels(best[r].word(), a.frame.valid) : best[r].word() } });
}

MINMAX_KERNELS(chords, LFV_CHORD_THREADS, LFVChordArgs)
