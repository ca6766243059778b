/*
 * Finds the max_blobs largest blobs by radix select (Alabi et al., "Fast k-selection algorithms for
 * graphics processing units", ACM JEA 17, 2012). With few enough blobs, it keeps them all at once.
 *
 *     key   |   area   |  ~first node  |     Each pass is a histogram of one digit, over
 *     pass  |  0  |  1  |  2  |  ...   |     the keys that match the cutoff so far. The
 *                                            next pass reads it.
 *
 *     to count    threads stride over the candidates, into private bins in shared memory
 *     to read     bin 4095 <- | t0: 16 bins | t1 | ... | t255 | -> bin 0, by a prefix sum
 *
 * All passes are one launch. Each has as many shares as there are blocks, and blocks draw tickets
 * for them in order. So a block waits only for shares that running blocks hold, however few of them
 * fit.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "union_find.cuh"
#include "cuda/device/reduce.cuh"

#define BINS (1 << LFV_RADIX_BITS)

/* Shared memory holds the bins, a prefix sum's scratch, and these. */
#define FOUND  (4 * BINS + LFV_SCAN_SCRATCH)
#define TICKET (FOUND + 8)

#define RADIX_FIELD(a, field) ((a).radix + offsetof(LFVRadixSelect, field))

static_assert(BINS % LFV_BLOBS_THREADS == 0, "each thread reads as many bins");

typedef LFVRadixSelect::LFVCutoff Cutoff;

/* Larger blobs have larger keys, and of two alike the earlier one. No two keys are equal. */
DEV u64 key_of(const LFVBlobsArgs &a, u32 node, u32 area)
{
    return (u64)area << a.node_bits | (((1u << a.node_bits) - 1) ^ node);
}

/* Reads the last pass's histogram for one more digit of the cutoff. Every block finds the same. */
DEV u64 refine_cutoff(const LFVBlobsArgs &a, int pass, int share)
{
    const int EACH = BINS / LFV_BLOBS_THREADS, highest = BINS - 1 - EACH * thread_index();
    const u64 bins = a.radix + 4 * BINS * (pass - 1);
    const u64 cutoffs = RADIX_FIELD(a, cutoff) + sizeof(Cutoff) * (pass - 1);
    const u64 digits = pass > 1 ? load_volatile_64(cutoffs - sizeof(Cutoff)) : 0;
    const u32 wanted = pass > 1 ? load_volatile(cutoffs - sizeof(Cutoff) + 8) : a.max_blobs;
    u32 count[EACH], sum = 0;
    u64 total;

    UNROLL
    for (int i = 0; i < EACH; i++)
        sum += count[i] = load_volatile(bins + 4 * (highest - i));
    sum = block_exclusive_sum(sum, total, 4 * BINS);
    UNROLL
    for (int i = 0; i < EACH; sum += count[i++]) {
        if (sum < wanted && wanted <= sum + count[i]) {
            shared<u64>(FOUND) = digits << LFV_RADIX_BITS | (highest - i);
            if (!share) {
                store_64(cutoffs, shared<u64>(FOUND));
                store_32(cutoffs + 8, wanted - sum);
            }
        }
    }
    syncthreads();
    return shared<u64>(FOUND);
}

/* Counts the next digit of the keys that match the cutoff so far. */
DEV void count_digits(const LFVBlobsArgs &a, u32 count, u64 digits, int pass, int share)
{
    const int shift = LFV_RADIX_BITS * (a.nb_passes - 1 - pass);

    for (int i = thread_index(); i < BINS; i += LFV_BLOBS_THREADS)
        shared<u32>(4 * i) = 0;
    syncthreads();
    for (u32 i = share * LFV_BLOBS_THREADS + thread_index(); i < count;
         i += grid_w() * LFV_BLOBS_THREADS) {
        const u32 node = load_32(a.candidates + 4 * (u64)i);
        const u64 key = key_of(a, node, load_32(area_at(a, node))) >> shift;

        if (key >> LFV_RADIX_BITS == digits)
            shared_atomic_add(4 * (key % BINS), 1);
    }
    syncthreads();
    for (int i = thread_index(); i < BINS; i += LFV_BLOBS_THREADS)
        if (const u32 n = shared<u32>(4 * i))
            atomic_add(a.radix + 4 * (BINS * pass + i), n);
}

/* Gives each blob that is kept a place in the list, in any order; the host sorts it. */
DEV void keep_blobs(const LFVBlobsArgs &a, u32 count, u64 cutoff, int share)
{
    for (u32 i = share * LFV_BLOBS_THREADS + thread_index(); i < count;
         i += grid_w() * LFV_BLOBS_THREADS) {
        const u32 node = load_32(a.candidates + 4 * (u64)i), area = load_32(area_at(a, node));

        if (key_of(a, node, area) < cutoff)
            continue;
        const u32 place = count <= a.max_blobs ? i : atomic_add(LIST_FIELD(a, kept), 1);

        store_32(area_at(a, node), LFV_KEPT | place);
        UNROLL
        for (u32 k = 0; k < sizeof(LFVBlobSums); k += 8)
            store_64(sums_at(a, place) + k, k ? 0 : (u64)area << 32 | node);
    }
}

/* Returns a ticket once the passes before its own are done. Those past the last need not wait. */
DEV u32 draw_ticket(const LFVBlobsArgs &a)
{
    if (!thread_index()) {
        const u32 ticket = shared<u32>(TICKET) = atomic_add(RADIX_FIELD(a, tickets), 1);
        const u32 pass = ticket / grid_w();

        while (pass <= (u32)a.nb_passes && load_volatile(RADIX_FIELD(a, done)) < pass * grid_w())
            continue;
        threadfence();
    }
    syncthreads();
    return shared<u32>(TICKET);
}

KERNEL(LFV_BLOBS_THREADS) radix_select(const LFVBlobsArgs a)
{
    pdl_wait();
    const u32 count = load_32(LIST_FIELD(a, candidates));

    if (count <= a.max_blobs) {
        keep_blobs(a, count, 0, block_x());
        if (!block_x() && !thread_index())
            store_32(LIST_FIELD(a, kept), count);
        return;
    }
    for (u32 ticket; (ticket = draw_ticket(a)) < (u32)(a.nb_passes + 1) * grid_w();) {
        const int pass = ticket / grid_w(), share = ticket - pass * grid_w();
        const u64 digits = pass ? refine_cutoff(a, pass, share) : 0;

        if (pass < a.nb_passes)
            count_digits(a, count, digits, pass, share);
        else
            keep_blobs(a, count, digits, share);
        threadfence();
        syncthreads();
        if (!thread_index())
            atomic_add(RADIX_FIELD(a, done), 1);
    }
}
