/*
 * Blobs, second part: which to keep, and their moments.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "forest.cuh"
#include "prefix.cuh"

#define BINS (1 << LFV_RANK_BITS)

typedef LFVRanking::LFVCutoff Cutoff;

/* Larger blobs have larger keys, and of two alike the earlier one. No two keys are equal. */
DEV u64 key_of(const LFVBlobsArgs &a, u32 node, u32 area)
{
    return (u64)area << a.node_bits | (((1u << a.node_bits) - 1) ^ node);
}

/* Reads the last pass's histogram for one more digit of the cutoff. Every block finds the same. */
DEV u64 refine_cutoff(const LFVBlobsArgs &a)
{
    const int EACH = BINS / LFV_BLOBS_THREADS, highest = BINS - 1 - EACH * thread_index();
    const int found = 4 * BINS + LFV_SCAN_SCRATCH;
    const u64 bins = a.ranking + 4 * BINS * (a.pass - 1);
    const u64 cutoffs = a.ranking + offsetof(LFVRanking, cutoff) + sizeof(Cutoff) * (a.pass - 1);
    const u64 digits = a.pass > 1 ? load_64(cutoffs - sizeof(Cutoff)) : 0;
    const u32 wanted = a.pass > 1 ? load_32(cutoffs - sizeof(Cutoff) + 8) : a.max_blobs;
    u32 count[EACH], sum = 0;
    u64 total;

    UNROLL
    for (int i = 0; i < EACH; i++)
        sum += count[i] = load_32(bins + 4 * (highest - i));
    sum = block_prefix(sum, total, 4 * BINS);
    UNROLL
    for (int i = 0; i < EACH; sum += count[i++]) {
        if (sum < wanted && wanted <= sum + count[i]) {
            shared<u64>(found) = digits << LFV_RANK_BITS | (highest - i);
            if (!block_x()) {
                store_64(cutoffs, shared<u64>(found));
                store_32(cutoffs + 8, wanted - sum);
            }
        }
    }
    barrier();
    return shared<u64>(found);
}

/* With more candidates than room: counts the next digit of the keys that match the cutoff so far.
 */
KERNEL(LFV_BLOBS_THREADS) blobs_rank(const LFVBlobsArgs a)
{
    await_turn();
    const u32 count = load_32(LIST_FIELD(a, candidates));
    const int shift = LFV_RANK_BITS * (a.nb_passes - 1 - a.pass);

    if (count <= a.max_blobs)
        return;
    const u64 digits = a.pass ? refine_cutoff(a) : 0;

    for (int i = thread_index(); i < BINS; i += LFV_BLOBS_THREADS)
        shared<u32>(4 * i) = 0;
    barrier();
    for (u32 i = block_x() * LFV_BLOBS_THREADS + thread_index(); i < count;
         i += grid_w() * LFV_BLOBS_THREADS) {
        const u32 node = load_32(a.candidates + 4 * (u64)i);
        const u64 key = key_of(a, node, load_32(a.areas + 4 * (u64)node)) >> shift;

        if (key >> LFV_RANK_BITS == digits)
            shared_increment(4 * (key % BINS));
    }
    barrier();
    for (int i = thread_index(); i < BINS; i += LFV_BLOBS_THREADS)
        if (const u32 n = shared<u32>(4 * i))
            atomic_add(a.ranking + 4 * (BINS * a.pass + i), n);
}

/* Gives each blob that is kept a place in the list, in any order; the host sorts it. */
KERNEL(LFV_BLOBS_THREADS) blobs_keep(const LFVBlobsArgs a)
{
    await_turn();
    const u32 count = load_32(LIST_FIELD(a, candidates));
    const u64 cutoff = count > a.max_blobs ? refine_cutoff(a) : 0;

    for (u32 i = block_x() * LFV_BLOBS_THREADS + thread_index(); i < count;
         i += grid_w() * LFV_BLOBS_THREADS) {
        const u32 node = load_32(a.candidates + 4 * (u64)i),
                  area = load_32(a.areas + 4 * (u64)node);

        if (key_of(a, node, area) < cutoff)
            continue;
        const u32 place = atomic_add(LIST_FIELD(a, kept), 1);

        store_32(a.areas + 4 * (u64)node, KEPT | place);
        UNROLL
        for (u32 k = 0; k < sizeof(LFVBlobSums); k += 8)
            store_64(sums_at(a, place) + k, k ? 0 : (u64)area << 32 | node);
    }
}

/* Sums over part of a warp's square, in the square's coordinates. */
struct Part {
    u64 sum[6];
    u32 columns, rows;
};

DEV void add_part(const LFVBlobsArgs &a, u32 place, const Part &part, int64_t x, int64_t y)
{
    const u64 at = sums_at(a, place), box = at + offsetof(LFVBlobSums, box), *s = part.sum;
    const u64 moved[6] = { s[0],
                           s[1] + x * s[0],
                           s[2] + y * s[0],
                           s[3] + x * (2 * s[1] + x * s[0]),
                           s[4] + y * s[1] + x * (s[2] + y * s[0]),
                           s[5] + y * (2 * s[2] + y * s[0]) };
    u64 old[6];

    UNROLL
    for (int i = 0; i < 6; i++)
        old[i] = atomic_add_64(at + offsetof(LFVBlobSums, sum) + 8 * i, moved[i]);
    atomic_max(box, LFV_MAX_SIDE - x - lowest_bit(part.columns));
    atomic_max(box + 4, LFV_MAX_SIDE - y - lowest_bit(part.rows));
    atomic_max(box + 8, x + 32 - leading_zeros(part.columns));
    atomic_max(box + 12, y + 32 - leading_zeros(part.rows));
    UNROLL
    for (int i = 3; i < 6; i++)
        if (old[i] + moved[i] < moved[i])
            atomic_add(at + offsetof(LFVBlobSums, carry) + 4 * (i - 3), 1);
}

/* The pixels of a thread's word that are set in bits. x and y are the square's. */
template <int PIXEL>
DEV Part weigh(const LFVBlobsArgs &a, const LFVGate &gate, u32 bits, int x, int y)
{
    const Plane p = a.plane;
    const LFVKernelGray g = a.gray;
    const u64 row = lane_index();
    u32 mass = 0, by_x = 0, by_xx = 0;

    ROLLED
    for (int first = 0; first < 32; first += 8) {
        u32 weight[8];

        if (!(bits >> first & 255))
            continue;
        UNROLL
        for (int i = 0; i < 8; i++) {
            weight[i] = bits >> (first + i) & 1;
            if (weight[i] && gate.gain)
                weight[i] =
                    (gray_at<PIXEL>(p, g, x + first + i, y + row) ^ gate.flip) + gate.offset;
        }
        UNROLL
        for (int i = 0; i < 8; i++) {
            mass += weight[i];
            by_x += weight[i] * (first + i);
            by_xx += weight[i] * (first + i) * (first + i);
        }
    }
    return { { mass, by_x, mass * row, by_xx, by_x * row, mass * row * row },
             bits,
             bits ? 1u << row : 0 };
}

/*
 * In each round the warp agrees on one blob and adds it once, which spares a large blob a queue
 * of atomics. What is left after a few rounds is small blobs, which go one by one.
 */
template <int PIXEL>
DEV void blobs_moments(const LFVBlobsArgs &a)
{
    const int ROUNDS = 3;

    await_turn();
    const Word w(a);
    const LFVKernelGray g = a.gray;
    const LFVGate gate = frame_gate(g);
    const int x = (g.x - a.plane.x0) / PIXEL + 32 * w.x, y = g.y + w.y - lane_index();
    const int memory = 4 * thread_index(), STEP = 4 * LFV_BLOBS_THREADS;
    u32 left = 0;

    /* Each run's root waits in shared memory, at the run's number within the word. */
    for (u32 bits = w.bits; bits;) {
        const u32 run = take_run(bits), root = find_root(a.parents, w.node(run));

        shared<u32>(memory + STEP * (w.node(run) % 16)) = root;
        left |= load_32(a.areas + 4 * (u64)root) & KEPT ? run : 0;
    }
    ROLLED
    for (int round = 0; warp_vote(left); round++) {
        u32 root = ~0u, chosen = 0;

        for (u32 bits = left; bits;) {
            const u32 next = shared<u32>(memory + STEP * (w.node(take_run(bits)) % 16));

            root = LFV_MIN(root, next);
        }
        if (round < ROUNDS)
            root = ~warp_max(~root);
        for (u32 bits = left; bits;) {
            const u32 run = take_run(bits);

            chosen |= shared<u32>(memory + STEP * (w.node(run) % 16)) == root ? run : 0;
        }
        left ^= chosen;
        Part part = weigh<PIXEL>(a, gate, chosen, x, y);

        if (round < ROUNDS) {
            UNROLL
            for (int i = 0; i < 6; i++)
                part.sum[i] = warp_sum_64(part.sum[i]);
            part.columns = warp_or(part.columns);
            part.rows = warp_or(part.rows);
        }
        if (round < ROUNDS ? !lane_index() : chosen)
            add_part(a, load_32(a.areas + 4 * (u64)root) ^ KEPT, part, x, y);
    }
}

GRAY_KERNELS(blobs_moments, LFV_BLOBS_THREADS, LFVBlobsArgs)
