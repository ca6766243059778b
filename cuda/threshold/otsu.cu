/*
 * Otsu's threshold (Otsu, IEEE Trans. SMC 9(1), 1979), from a histogram that never leaves the GPU.
 *
 *     otsu        level   0    1    2  ...  1023 | 1024 ...
 *                 thread  t0   t1   t2 ... t1023 | block 1 ...
 *                 Prefix sums give each thread the two classes of its level, and a tree reduction
 *                 finds the level with the largest variance between them.
 *     otsu_final  The best of the blocks, above 10 bits. Its other blocks only clear the bins.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "level.cuh"
#include "vision/threshold/otsu.h"
#include "cuda/device/reduce.cuh"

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

/* After the histogram come all pixels as a split, and then each block's best. */
DEV u64 split_at(const LFVHistogramArgs &a, int index)
{
    return own_histogram(a) + 4 * (a.gray.max_value + 1) + sizeof(LFVSplit) * index;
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
KERNEL(LFV_OTSU_THREADS) otsu(const LFVHistogramArgs a)
{
    const int first = block_x() * block_threads(), level = first + thread_index();
    LFVSplit own = {}, below = {}, all = {}, best = { 0, 0, 0, -1 };

    pdl_wait();
    const u32 bin = load_32(own_histogram(a) + 4 * level);

    UNROLL_4
    for (int i = 4 * thread_index(); i <= a.gray.max_value && grid_w() > 1;
         i += 4 * block_threads()) {
        const Words<4> bins = load_words<4>(own_histogram(a) + 4 * i);
        const u32 count = bins.v[0] + bins.v[1] + bins.v[2] + bins.v[3];
        const u64 sum = (u64)count * i + (bins.v[1] + 2 * bins.v[2] + 3 * bins.v[3]);

        all.count += count;
        all.sum += sum;
        below.count += i < first ? count : 0;
        below.sum += i < first ? sum : 0;
    }
    add_bin(own, bin, level);
    LFVSplit running = scan_split(own);

    if (grid_w() > 1) {
        scan_split(below);
        scan_split(all);
    } else {
        all = own;
    }
    running.count += below.count;
    running.sum += below.sum;
    lfv_otsu_scan(&best, &running, &bin, level, 1, &all);
    best = best_of(best, block_threads(), all);
    if (grid_w() == 1) {
        store_level(a, best.level);
    } else if (!thread_index()) {
        store_split(split_at(a, 1 + block_x()), best);
        if (!block_x())
            store_split(split_at(a, 0), all);
    }
}

KERNEL(LFV_OTSU_THREADS) otsu_final(const LFVHistogramArgs a)
{
    const int count = (a.gray.max_value + 1) / LFV_OTSU_THREADS;

    pdl_wait();
    if (block_x()) {
        clear_histogram(a);
        return;
    }
    const LFVSplit all = load_split(split_at(a, 0));
    LFVSplit best = load_split(split_at(a, 1 + thread_index() % count));

    if (best.count)
        lfv_otsu_score(&best, &all);
    store_level(a, best_of(best, count, all).level);
}
