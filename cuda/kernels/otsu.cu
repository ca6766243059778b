/*
 * Otsu's threshold, from a histogram that never leaves the GPU.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "core/otsu.h"
#include "prefix.cuh"
#include "scan.cuh"

/* Deep pictures are read once for each range of levels that fits in shared memory. */
template <int PIXEL>
DEV void histogram(const LFVScanArgs &a)
{
    const Plane p = a.plane;
    const LFVKernelGray g = a.gray;
    const int bins = LFV_MIN(g.top + 1, LFV_HISTOGRAM_BINS), range = block_x() / a.across;

    for (int i = thread_index(); i < bins; i += LFV_SCAN_THREADS)
        shared<u32>(4 * i) = 0;
    await_turn();
    const Patch<PIXEL> patch(p, g, block_x() - range * a.across, block_y());

    barrier();
    UNROLL
    for (int r = 0; r < patch.ROWS; r++) {
        const u32 inside = inside_bits(patch.span[r], patch.x, 16 / PIXEL);

        UNROLL
        for (int i = 0; i < 16 / PIXEL; i++) {
            const u32 bin = gray_of<PIXEL>(g, patch.chunk[r], i) - range * bins;

            if (inside >> i & 1 && (PIXEL != 2 || bin < (u32)bins))
                shared_increment(4 * bin);
        }
    }
    barrier();
    for (int i = thread_index(); i < bins; i += LFV_SCAN_THREADS)
        if (const u32 count = shared<u32>(4 * i))
            atomic_add(a.out + 4 * (range * bins + i), count);
}

GRAY_KERNELS(histogram, LFV_SCAN_THREADS, LFVScanArgs)

/* One block. It leaves the level at gray.level_at, and the histogram empty. */
KERNEL(LFV_OTSU_THREADS) otsu(const LFVScanArgs a)
{
    const int count = (a.gray.top + 1) / block_threads(), first = thread_index() * count;
    const int own = LFV_SCAN_SCRATCH + sizeof(LFVSplit) * thread_index();
    LFVSplit running = {}, all = {}, best = {};
    u64 pixels;

    await_turn();
    for (int i = first; i < first + count; i++) {
        const u32 bin = load_32(a.out + 4 * i);

        running.count += bin;
        running.sum += (u64)bin * i;
    }
    running.count = block_prefix(running.count, pixels, 0);
    running.sum = block_prefix(running.sum, all.sum, 0);
    all.count = pixels;
    best.score = -1;
    ROLLED
    for (int i = first; i < first + count; i++) {
        const u32 bin = load_32(a.out + 4 * i);

        lfv_otsu_scan(&best, &running, &bin, i, 1, &all);
    }
    for (int i = first; i < first + count; i++)
        store_32(a.out + 4 * i, 0);
    ROLLED
    for (int half = block_threads() / 2; half; half /= 2) {
        if (thread_index() >= half && thread_index() < 2 * half)
            shared<LFVSplit>(own) = best;
        barrier();
        if (thread_index() < half) {
            const LFVSplit other = shared<LFVSplit>(own + sizeof(LFVSplit) * half);

            if (lfv_otsu_beats(&other, &best, &all))
                best = other;
        }
    }
    if (!thread_index())
        store_32(a.gray.level_at, best.level);
}
