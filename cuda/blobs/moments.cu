/*
 * The image moments and bounding boxes of the blobs that are kept: a reduction by key, with
 * warp-aggregated atomics. A warp takes a square of 32x32 pixels, so that its lanes share blobs.
 *
 *     pixel  0         32             256
 *     row  0 | lane 0  | lane 0  | ... |
 *            :         :         :     :      A lane holds one word: 32 pixels of one row.
 *         31 | lane 31 | lane 31 | ... |
 *              warp 0    warp 1
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/blobs/intensity.h"
#include "union_find.cuh"

#define NONE     (~0u)
#define SUMS     6
#define TERMS    (SUMS + 4) /* the sums of LFVBlobSums, then the sides of its box */
#define PARTIALS (LFV_BLOBS_ROUNDS * LFV_BLOBS_W)

/* Sums over part of a warp's square, in the square's coordinates. */
struct LocalMoments {
    u64 sum[SUMS];
    u32 columns, rows;
};

/* The same in the picture's coordinates. */
struct PartialSums {
    u64 term[TERMS];
    u32 root;
};

static_assert(4 * LFV_BLOBS_NODES + PARTIALS * sizeof(PartialSums) == LFV_BLOBS_SHARED,
              "shared memory");
static_assert(PARTIALS * TERMS <= LFV_BLOBS_THREADS, "a thread for each term");

/* Shared memory holds the root of each of a thread's runs, and then the block's partial sums. */
DEV u32 &root_of(int run)
{
    return shared<u32>(4 * (run * LFV_BLOBS_THREADS + thread_index()));
}

DEV PartialSums &partial_at(int index)
{
    return shared<PartialSums>(4 * LFV_BLOBS_NODES + sizeof(PartialSums) * index);
}

DEV PartialSums to_partial(const LocalMoments &part, u32 root, u64 x, u64 y)
{
    const u64 *s = part.sum;

    return { { s[0], s[1] + x * s[0], s[2] + y * s[0], s[3] + x * (2 * s[1] + x * s[0]),
               s[4] + y * s[1] + x * (s[2] + y * s[0]), s[5] + y * (2 * s[2] + y * s[0]),
               LFV_MAX_SIDE - x - ctz(part.columns), LFV_MAX_SIDE - y - ctz(part.rows),
               x + 32 - clz(part.columns), y + 32 - clz(part.rows) },
             root };
}

DEV u64 blob_at(const LFVBlobsArgs &a, u32 root)
{
    return sums_at(a, load_32(area_at(a, root)) ^ LFV_KEPT);
}

DEV void add_term(u64 blob, int i, u64 term)
{
    if (i >= SUMS) {
        atomic_max(blob + offsetof(LFVBlobSums, box) + 4 * (i - SUMS), term);
        return;
    }
    const u64 old = atomic_add_64(blob + offsetof(LFVBlobSums, sum) + 8 * i, term);

    if (i >= 3 && old + term < term)
        atomic_add(blob + offsetof(LFVBlobSums, carry) + 4 * (i - 3), 1);
}

/* A thread takes one term of one partial sum. The first for a blob adds up all of them. */
DEV void add_partials(const LFVBlobsArgs &a)
{
    const int own = thread_index() / TERMS, i = thread_index() % TERMS;
    const u32 root = own < PARTIALS ? partial_at(own).root : NONE;
    u32 same = 0;
    u64 term = 0;

    static_assert(PARTIALS <= 32, "a bit for each");
    if (root == NONE)
        return;
    UNROLL
    for (int other = 0; other < PARTIALS; other++)
        same |= partial_at(other).root == root ? 1u << other : 0;
    if (ctz(same) < own)
        return;
    for (; same; same &= same - 1) {
        const u64 other = partial_at(ctz(same)).term[i];

        term = i < SUMS ? term + other : LFV_MAX(term, other);
    }
    add_term(blob_at(a, root), i, term);
}

/* The sums of weight times 1, x and x squared, along a word. */
struct WordSums {
    u32 mass, by_x, by_xx;
};

/* Where each pixel weighs 1, by the formulas for sums of numbers and of their squares. */
DEV WordSums sum_runs(u32 bits)
{
    WordSums sums = { (u32)popc(bits) };

    while (bits) {
        const u32 run = take_run(bits), first = ctz(run), n = popc(run), ramp = n * (n - 1) / 2;

        sums.by_x += n * first + ramp;
        sums.by_xx += first * (n * first + 2 * ramp) + ramp * (2 * n - 1) / 3;
    }
    return sums;
}

template <int PIXEL>
DEV WordSums sum_weights(const LFVBlobsArgs &a, LFVThreshold threshold, u32 bits, int x, int y)
{
    const Plane p = source_of(a);
    WordSums sums = {};

    if (a.arena_levels.first && bits)
        threshold = arena_threshold(a, arena_at(a, x + ctz(bits), y));
    NO_UNROLL
    for (int first = 0; first < 32; first += 8) {
        u32 weight[8];

        if (!(bits >> first & 255))
            continue;
        UNROLL
        for (int i = 0; i < 8; i++)
            weight[i] =
                bits >> (first + i) & 1
                    ? lfv_weight_in_blob(threshold, gray_at<PIXEL>(p, a.gray, x + first + i, y))
                    : 0;
        UNROLL
        for (int i = 0; i < 8; i++) {
            sums.mass += weight[i];
            sums.by_x += weight[i] * (first + i);
            sums.by_xx += weight[i] * (first + i) * (first + i);
        }
    }
    return sums;
}

/* The pixels of a thread's word that are set in bits. x and y are the square's. */
template <int PIXEL>
DEV LocalMoments sum_moments(const LFVBlobsArgs &a, const LFVThreshold &threshold, u32 bits, int x,
                             int y)
{
    const u32 row = lane_index();
    const auto [mass, by_x, by_xx] =
        threshold.gain ? sum_weights<PIXEL>(a, threshold, bits, x, y + row) : sum_runs(bits);

    return { { mass, by_x, mass * row, by_xx, by_x * row, mass * row * row },
             bits,
             bits ? 1u << row : 0 };
}

/* Fills root_of(), with NONE for a blob that is not kept, and returns the earliest root. */
DEV u32 find_roots(const LFVBlobsArgs &a, int word, u32 bits)
{
    u32 earliest = NONE, last = NONE, root = NONE;

    for (int k = 0; k < count_runs(bits); k++) {
        const u32 parent = load_32(parent_at(a, 16 * word + k));

        if (parent != last) {
            u32 area;

            root = blob_root(a, parent, area);
            root = area & LFV_KEPT ? root : NONE;
            last = parent;
        }
        root_of(k) = root;
        earliest = LFV_MIN(earliest, root);
    }
    return earliest;
}

/* Returns the pixels of one root, and sets next to the earliest root after it. */
DEV u32 pixels_of(u32 root, u32 bits, u32 &next)
{
    u32 chosen = 0;

    next = NONE;
    for (int k = 0; bits; k++) {
        const u32 run = take_run(bits), other = root_of(k);

        chosen |= other == root ? run : 0;
        next = other > root ? LFV_MIN(next, other) : next;
    }
    return chosen;
}

/*
 * In each round the warp agrees on one blob and sums it, and the block adds up those sums,
 * which spares a large blob a queue of atomics. What is left then is small blobs, and goes singly.
 */
template <int PIXEL>
DEV void blob_moments(const LFVBlobsArgs &a)
{
    const LFVKernelGray g = a.gray;
    const int column = block_x() * LFV_BLOBS_W + warp_index(),
              row = block_y() * LFV_BLOBS_H + lane_index();
    const int x = (g.x - a.plane.x0) / PIXEL + 32 * column,
              y = picture_row(a, block_y() * LFV_BLOBS_H);

    pdl_wait();
    const LFVThreshold threshold = frame_threshold(g);
    const u32 bits = bits_at(a, column, row);
    u32 next = find_roots(a, row * a.words + column, bits);

    NO_UNROLL
    for (int round = 0; round < LFV_BLOBS_ROUNDS; round++) {
        const u32 root = ~warp_max(~next);
        PartialSums &partial = partial_at(LFV_BLOBS_ROUNDS * warp_index() + round);

        if (root == NONE) {
            if (!lane_index())
                partial.root = NONE;
            continue;
        }
        LocalMoments part = sum_moments<PIXEL>(a, threshold, pixels_of(root, bits, next), x, y);

        /* A square's sums fit in 32 bits, unless its pixels have weights of 16 bits. */
        if (PIXEL == 2 && threshold.gain) {
            UNROLL
            for (int i = 0; i < SUMS; i++)
                part.sum[i] = warp_sum_64(part.sum[i]);
        } else {
            UNROLL
            for (int i = 0; i < SUMS; i++)
                part.sum[i] = warp_sum(part.sum[i]);
        }
        part.columns = warp_or(part.columns);
        part.rows = warp_or(part.rows);
        if (!lane_index())
            partial = to_partial(part, root, x, y);
    }
    syncthreads();
    add_partials(a);
    while (next != NONE) {
        const u32 root = next;
        const u64 blob = blob_at(a, root);
        const PartialSums partial = to_partial(
            sum_moments<PIXEL>(a, threshold, pixels_of(root, bits, next), x, y), root, x, y);

        UNROLL
        for (int i = 0; i < TERMS; i++)
            add_term(blob, i, partial.term[i]);
    }
}

GRAY_KERNELS(blob_moments, LFV_BLOBS_THREADS, LFVBlobsArgs)
