/*
 * Otsu's threshold (Otsu, IEEE Trans. SMC 9(1), 1979), from a histogram that never leaves the GPU.
 *
 *     histogram   Threads lie as in thread_tile.cuh. Each block counts into private bins in shared
 *                 memory, and adds them to the global ones at its end.
 *     otsu        level   0    1    2  ...  1023 | 1024 ...
 *                 thread  t0   t1   t2 ... t1023 | block 1 ...
 *                 Prefix sums give each thread the two classes of its level, and a tree reduction
 *                 finds the level with the largest variance between them.
 *     otsu_final  The best of the blocks, above 10 bits.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "vision/threshold/otsu.h"
#include "cuda/device/reduce.cuh"
#include "cuda/device/thread_tile.cuh"

/*
 * Deep pictures are read once for each range of levels that fits in shared memory. A block takes
 * several tiles, because handing over its bins costs as much as filling them from one.
 */
template <int PIXEL>
DEV void histogram(const LFVOtsuArgs &a)
{
    const Plane p = a.plane;
    const LFVKernelGray g = a.gray;
    const int bins = LFV_MIN(g.max_value + 1, LFV_HISTOGRAM_BINS), range = block_x() / a.across;

    for (int i = thread_index(); i < bins; i += LFV_REDUCE_THREADS)
        shared<u32>(4 * i) = 0;
    pdl_wait();
    syncthreads();
    NO_UNROLL
    for (int tile_y = block_y(); g.y + tile_y * LFV_REDUCE_H < g.y_end; tile_y += grid_h()) {
        const ThreadTile<PIXEL> own(p, g, block_x() - range * a.across, tile_y);

        UNROLL
        for (int r = 0; r < own.ROWS; r++) {
            const u32 inside = inside_bits(own.span[r], own.x, 16 / PIXEL);

            UNROLL
            for (int i = 0; i < 16 / PIXEL; i++) {
                const u32 bin = gray_of<PIXEL>(g, own.chunk[r], i) - range * bins;

                if (inside >> i & 1 && (PIXEL != 2 || bin < (u32)bins))
                    shared_atomic_add(4 * bin, 1);
            }
        }
    }
    syncthreads();
    for (int i = thread_index(); i < bins; i += LFV_REDUCE_THREADS)
        if (const u32 count = shared<u32>(4 * i))
            atomic_add(a.histogram + 4 * (range * bins + i), count);
}

GRAY_KERNELS(histogram, LFV_REDUCE_THREADS, LFVOtsuArgs)

DEV void add_bin(LFVSplit &s, u32 bin, int level)
{
    s.count += bin;
    s.sum += (u64)bin * level;
}

/* Returns the pixels of the threads before this one, and makes own those of all threads. */
DEV LFVSplit scan_split(LFVSplit &own)
{
    LFVSplit before = {};
    u64 count;

    before.count = block_exclusive_sum(own.count, count, 0);
    before.sum = block_exclusive_sum(own.sum, own.sum, 0);
    own.count = count;
    return before;
}

/* The best split of the first count threads, a power of two. Only thread 0 gets it. */
DEV LFVSplit best_of(LFVSplit best, int count, const LFVSplit &all)
{
    const int own = LFV_SCAN_SCRATCH + sizeof(LFVSplit) * thread_index();

    NO_UNROLL
    for (int half = count / 2; half; half /= 2) {
        if (thread_index() >= half && thread_index() < 2 * half)
            shared<LFVSplit>(own) = best;
        syncthreads();
        if (thread_index() < half) {
            const LFVSplit other = shared<LFVSplit>(own + sizeof(LFVSplit) * half);

            if (lfv_otsu_beats(&other, &best, &all))
                best = other;
        }
    }
    return best;
}

/* Leaves the level at gray.level_at, and the histogram empty for the next frame. */
DEV void store_level(const LFVOtsuArgs &a, const LFVSplit &best)
{
    for (int i = 4 * thread_index(); i <= a.gray.max_value; i += 4 * block_threads())
        store_words<4>(a.histogram + 4 * i, {});
    if (!thread_index())
        store_32(a.gray.level_at, best.level);
}

/* After the histogram come all pixels as a split, and then each block's best. */
DEV u64 split_at(const LFVOtsuArgs &a, int index)
{
    return a.histogram + 4 * (a.gray.max_value + 1) + sizeof(LFVSplit) * index;
}

DEV void store_split(u64 at, const LFVSplit &s)
{
    store_64(at, s.sum);
    store_64(at + 8, (u64)s.level << 32 | s.count);
}

DEV LFVSplit load_split(u64 at)
{
    return { load_64(at), load_32(at + 8), load_32(at + 12), -1 };
}

/* A thread takes one level. With several blocks, otsu_final chooses among them. */
KERNEL(LFV_OTSU_THREADS) otsu(const LFVOtsuArgs a)
{
    const int level = block_x() * block_threads() + thread_index();
    LFVSplit own = {}, below = {}, all = {}, best = { 0, 0, 0, -1 };

    pdl_wait();
    const u32 bin = load_32(a.histogram + 4 * level);

    for (int i = thread_index(); i <= a.gray.max_value; i += block_threads()) {
        const u32 other = load_32(a.histogram + 4 * i);

        add_bin(below, i < level ? other : 0, i);
        add_bin(all, other, i);
    }
    add_bin(own, bin, level);
    LFVSplit running = scan_split(own);

    scan_split(below);
    scan_split(all);
    running.count += below.count;
    running.sum += below.sum;
    lfv_otsu_scan(&best, &running, &bin, level, 1, &all);
    best = best_of(best, block_threads(), all);
    if (grid_w() == 1) {
        store_level(a, best);
    } else if (!thread_index()) {
        store_split(split_at(a, 1 + block_x()), best);
        if (!block_x())
            store_split(split_at(a, 0), all);
    }
}

KERNEL(LFV_OTSU_THREADS) otsu_final(const LFVOtsuArgs a)
{
    const int count = (a.gray.max_value + 1) / LFV_OTSU_THREADS;

    pdl_wait();
    const LFVSplit all = load_split(split_at(a, 0));
    LFVSplit best = load_split(split_at(a, 1 + thread_index() % count));

    if (best.count)
        lfv_otsu_score(&best, &all);
    store_level(a, best_of(best, count, all));
}
