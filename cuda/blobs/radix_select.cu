/*
 * Finds the max_blobs largest blobs by radix select (Alabi et al., "Fast k-selection algorithms for
 * graphics processing units", ACM JEA 17, 2012). With few enough blobs, a pass returns at once.
 *
 *     key   |   area   |  ~first node  |     Each pass is a histogram of one digit, over
 *     pass  |  0  |  1  |  2  |  ...   |     the keys that match the cutoff so far. The
 *                                            next launch reads it. The last pass also
 *                                            keeps blobs, and its last block reads it.
 *
 *     to count    threads stride over the candidates, into private bins in shared memory
 *     to read     bin 4095 <- | t0: 16 bins | t1 | ... | t255 | -> bin 0, by a prefix sum
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "union_find.cuh"

#define BINS (1 << LFV_RADIX_BITS)

static_assert(BINS % LFV_BLOBS_THREADS == 0, "each thread reads as many bins");

typedef LFVRadixSelect::LFVCutoff Cutoff;

/* Larger blobs have larger keys, and of two alike the earlier one. No two keys are equal. */
DEV u64 key_of(const LFVBlobsArgs &a, u32 node, u32 area)
{
    return (u64)LFV_MIN(area, a.sure_area) << a.node_bits | (((1u << a.node_bits) - 1) ^ node);
}

DEV u64 bin_at(const LFVBlobsArgs &a, int pass, int digit)
{
    return of_frame(a.radix) + 4 * (BINS * pass + digit);
}

/* Reads a pass's histogram for one more digit of the cutoff. Every block finds the same. */
DEV u64 refine_cutoff(const LFVBlobsArgs &a, int pass)
{
    const int EACH = BINS / LFV_BLOBS_THREADS, highest = BINS - 1 - EACH * thread_index();
    const int found = 4 * BINS + LFV_SCAN_SCRATCH;
    const u64 cutoffs =
        of_frame(a.radix) + offsetof(LFVRadixSelect, cutoff) + sizeof(Cutoff) * pass;
    const u64 digits = pass ? load_64(cutoffs - sizeof(Cutoff)) : 0;
    const u32 wanted = pass ? load_32(cutoffs - sizeof(Cutoff) + 8) : a.max_blobs;
    u32 count[EACH], sum = 0;
    u64 total;

    UNROLL
    for (int i = 0; i < EACH; i++)
        sum += count[i] = load_32(bin_at(a, pass, highest - i));
    sum = block_exclusive_sum(sum, total, 4 * BINS);
    UNROLL
    for (int i = 0; i < EACH; sum += count[i++]) {
        if (sum < wanted && wanted <= sum + count[i]) {
            shared<u64>(found) = digits << LFV_RADIX_BITS | (highest - i);
            if (!block_x()) {
                store_64(cutoffs, shared<u64>(found));
                store_32(cutoffs + 8, wanted - sum);
            }
        }
    }
    syncthreads();
    return shared<u64>(found);
}

/* With too many candidates: counts the next digit of the keys that match the cutoff so far. */
KERNEL(LFV_BLOBS_THREADS) radix_select_pass(const LFVBlobsArgs a)
{
    pdl_wait();
    const u32 count = load_32(LIST_FIELD(a, candidates));
    const int shift = LFV_RADIX_BITS * (a.nb_passes - 1 - a.pass);

    if (count <= a.max_blobs)
        return;
    const u64 digits = a.pass ? refine_cutoff(a, a.pass - 1) : 0;

    for (int i = thread_index(); i < BINS; i += LFV_BLOBS_THREADS)
        shared<u32>(4 * i) = 0;
    syncthreads();
    for (u32 i = block_x() * LFV_BLOBS_THREADS + thread_index(); i < count;
         i += grid_w() * LFV_BLOBS_THREADS) {
        const u32 node = load_32(of_frame(a.candidates) + 4 * (u64)i);
        const u64 key = key_of(a, node, load_32(area_at(a, node))) >> shift;

        if (key >> LFV_RADIX_BITS == digits)
            shared_atomic_add(4 * (key % BINS), 1);
    }
    syncthreads();
    for (int i = thread_index(); i < BINS; i += LFV_BLOBS_THREADS)
        if (const u32 n = shared<u32>(4 * i))
            atomic_add(bin_at(a, a.pass, i), n);
}

/* Gives a blob a place in the list, in any order; the host sorts it. */
DEV void keep(const LFVBlobsArgs &a, u32 node, u32 area)
{
    const u32 place = atomic_add(LIST_FIELD(a, kept), 1);

    store_32(area_at(a, node), LFV_KEPT | place);
    UNROLL
    for (u32 k = 0; k < sizeof(LFVBlobSums); k += 8)
        store_64(sums_at(a, place) + k, k ? 0 : (u64)area << 32 | node);
}

/* The last pass. Keys that only their last digit can decide have a bin each, which names them. */
KERNEL(LFV_BLOBS_THREADS) radix_select_keep(const LFVBlobsArgs a)
{
    pdl_wait();
    const u32 count = load_32(LIST_FIELD(a, candidates));
    const bool all_fit = count <= a.max_blobs;
    const u64 digits = !all_fit && a.pass ? refine_cutoff(a, a.pass - 1) : 0;

    /* Neighbouring warps are in different blocks, lest few multiprocessors do all the stores. */
    for (u32 i = (warp_index() * grid_w() + block_x()) * 32 + lane_index(); i < count;
         i += grid_w() * LFV_BLOBS_THREADS) {
        const u32 node = load_32(of_frame(a.candidates) + 4 * (u64)i),
                  area = load_32(area_at(a, node));
        const u64 key = key_of(a, node, area);

        if (all_fit || key >> LFV_RADIX_BITS > digits)
            keep(a, node, area);
        else if (key >> LFV_RADIX_BITS == digits)
            store_32(bin_at(a, a.pass, key % BINS), 1);
    }
    if (all_fit || !is_last_block(of_frame(a.radix) + offsetof(LFVRadixSelect, blocks_done)))
        return;
    for (u64 key = refine_cutoff(a, a.pass) + thread_index(); key >> LFV_RADIX_BITS == digits;
         key += LFV_BLOBS_THREADS) {
        const u32 node = ~key & ((1u << a.node_bits) - 1);

        if (load_32(bin_at(a, a.pass, key % BINS)))
            keep(a, node, load_32(area_at(a, node)));
    }
}
