/*
 * Connected-component labelling (CCL), first step: union-find within each tile, in shared memory.
 * The nodes are runs of pixels, as in Hennequin et al., "A new direct connected component labeling
 * and analysis algorithms for GPUs", DASIP 2018.
 *
 *     pixel  0      32           256
 *     row  0 | t0   | t1   | ... |      A thread thresholds 32 pixels into a word, and unites its
 *          1 | t8   | t9   | ... |      runs with those of the words to its left and above. The
 *            :                   :      block then compresses the paths, and sums each root's area.
 *         31 | t248 | t249 | ... |
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "union_find.cuh"

#define BITS (4 * LFV_BLOBS_NODES)

static_assert(LFV_BLOBS_THREADS == LFV_BLOBS_W * LFV_BLOBS_H, "a thread for each word");
static_assert(LFV_BLOBS_NODES <= 0x10000, "a parent fits in half an entry");
static_assert(BITS + 4 * LFV_BLOBS_THREADS <= LFV_BLOBS_SHARED, "shared memory");

/* Each node has a word: its parent, and in the end a root's area. */
DEV int entry(u32 node)
{
    return 4 * node_index(node, LFV_BLOBS_THREADS);
}

struct TileUnionFind {
    static const int words = LFV_BLOBS_W;

    METHOD u32 bits(int x, int y) const
    {
        return (u32)x < words && y >= 0 ? shared<u32>(BITS + 4 * (y * words + x)) : 0;
    }

    /*
     * Hangs the later node under the earlier, and goes on with whichever pair that parts. The
     * later of the pair gets earlier each time, so it ends.
     */
    METHOD void unite(u32 a, u32 b) const
    {
        while (a != b) {
            const u32 later = LFV_MAX(a, b);

            b = LFV_MIN(a, b);
            a = shared_atomic_min(entry(later), b);
            if (a == later)
                break;
        }
    }
};

/* Thresholds 32 pixels into a word. */
template <int PIXEL>
DEV u32 read_word(const LFVBlobsArgs &a, int x, int row)
{
    typedef Thresholded<PIXEL> G;
    const LFVKernelGray g = a.gray;
    const int y = g.y + row;
    Words<4> chunk[2 * PIXEL];
    u32 bits = 0;

    load_word_chunks<PIXEL>(chunk, a, x, y);
    const u32 span = load_32(g.spans + 4 * y);
    const LFVThreshold threshold = frame_threshold(g);

    UNROLL
    for (int i = 0; i < 2 * PIXEL; i++)
        bits |= G::to_bits(G(g, threshold, chunk[i]).pass) << G::PIXELS * i;
    return bits & inside_bits(g, span, first_pixel(a, x), y, 32);
}

/*
 * Makes each node's parent its root, by pointer jumping. A round reads one half of the entries
 * and writes the other, and after the last the two are alike.
 */
DEV void compress_paths(u32 first, u32 end)
{
    bool moved = true;

    for (int from = 0; syncthreads_any(moved); from ^= 2) {
        moved = false;
        for (u32 node = first; node < end; node++) {
            const u32 parent = shared<u16>(entry(node) + from),
                      next = shared<u16>(entry(parent) + from);

            shared<u16>(entry(node) + (from ^ 2)) = next;
            moved |= next != parent;
        }
    }
}

/* The number in the picture of a node of the tile. */
DEV u32 global_node(const LFVBlobsArgs &a, u32 node)
{
    const int x = block_x() * LFV_BLOBS_W + node / 16 % LFV_BLOBS_W;
    const int y = block_y() * LFV_BLOBS_H + node / 16 / LFV_BLOBS_W;

    return 16 * (y * a.words + x) + node % 16;
}

/* Writes the parents and the roots' areas, and returns which of the thread's nodes are roots. */
DEV u32 write_trees(const LFVBlobsArgs &a, u32 first, u32 bits)
{
    u32 roots = 0, last = first, saved = 0;

    for (int k = 0; k < count_runs(bits); k++) {
        const u32 root = shared<u16>(entry(first + k));

        store_32(parent_at(a, global_node(a, first) + k), global_node(a, root));
        if (root == first + k) {
            roots |= 1 << k;
            shared<u32>(entry(root)) = 0;
        }
    }
    syncthreads();
    for (int k = 0; bits; k++) {
        const u32 root = roots >> k & 1 ? first + k : shared<u16>(entry(first + k));

        if (root != last && saved)
            shared_atomic_add(entry(last), saved);
        saved = (root == last ? saved : 0) + popc(take_run(bits));
        last = root;
    }
    if (saved)
        shared_atomic_add(entry(last), saved);
    syncthreads();
    for (u32 left = roots; left; left &= left - 1)
        store_32(area_at(a, global_node(a, first) + ctz(left)),
                 shared<u32>(entry(first + ctz(left))));
    return roots;
}

/* A thread takes one word. With a PIXEL of 0 it finds the bits written, and there is no list. */
template <int PIXEL>
DEV void ccl_local(const LFVBlobsArgs &a)
{
    const int column = thread_index() % LFV_BLOBS_W, row = thread_index() / LFV_BLOBS_W;
    const int x = block_x() * LFV_BLOBS_W + column, y = block_y() * LFV_BLOBS_H + row;
    const bool inside = x < a.words && y < a.rows;
    u32 bits;

    if constexpr (PIXEL)
        prefetch_pixels<LFV_BLOBS_THREADS, 32 * LFV_BLOBS_W * PIXEL, LFV_BLOBS_H>(
            source_of(a), a.gray.x + block_x() * 32 * LFV_BLOBS_W * PIXEL,
            a.gray.y + block_y() * LFV_BLOBS_H);
    pdl_wait();
    if constexpr (PIXEL) {
        clear_counters(a);
        bits = inside ? read_word<PIXEL>(a, x, y) : 0;
    } else {
        bits = bits_at(a, x, y);
    }
    const u32 first = 16 * thread_index(), end = first + count_runs(bits);
    u32 roots = 0;

    shared<u32>(BITS + 4 * thread_index()) = bits;
    for (u32 node = first; node < end; node++)
        shared<u32>(entry(node)) = node;
    if (syncthreads_any(bits)) {
        unite_runs(TileUnionFind(), column, row, ~0u, a.diagonal);
        compress_paths(first, end);
        roots = write_trees(a, first, bits);
    }
    if (inside) {
        store_32(of_frame(a.bits) + 4 * (y * a.words + x), bits);
        store_32(of_frame(a.roots) + 4 * (y * a.words + x), roots);
    }
}

GRAY_KERNELS(ccl_local, LFV_BLOBS_THREADS, LFVBlobsArgs)
KERNEL_INSTANCE(ccl_local, bits, 0, LFV_BLOBS_THREADS, LFVBlobsArgs)
