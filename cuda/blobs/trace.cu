/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Contour tracing for blobs with one run in each row, by the steps of vision/blobs/sides.h. A
 * prefix sum of the steps' lengths tells each where its points go. Other blobs are left to the
 * host.
 *
 *     reserve_rows   a thread for each blob: room for the ends of its rows
 *     list_ends      a thread for each word of the picture: the ends of its runs
 *     trace_sides    a warp for each blob, and a lane for each step, 32 at a time
 */

#include "vision/blobs/sides.h"
#include "runs.cuh"
#include "cuda/device/reduce.cuh"

#define WARPS (LFV_BLOBS_THREADS / 32)

struct Rows {
    int left, top, count;
    u64 ends; /* 0 if they have found no room */
};

DEV Rows box_of(const LFVBlobsArgs &a, u32 place)
{
    const u64 box = sums_at(a, place) + offsetof(LFVBlobSums, box);
    const int top = LFV_MAX_SIDE - load_32(box + offsetof(LFVKernelBox, up));

    return { LFV_MAX_SIDE - (int)load_32(box + offsetof(LFVKernelBox, left)), top,
             (int)load_32(box + offsetof(LFVKernelBox, down)) - top, 0 };
}

DEV Rows rows_of(const LFVTraceArgs &a, u32 place)
{
    const u32 first = load_32(TRACE_FIELD(a.blobs, place, first_row));
    Rows rows = box_of(a.blobs, place);

    rows.ends = first + rows.count <= a.blobs.max_runs ? of_frame(a.ends) + 4 * (u64)first : 0;
    return rows;
}

KERNEL(LFV_BLOBS_THREADS) reserve_rows(const LFVTraceArgs a)
{
    const u32 place = own_word();

    pdl_wait();
    if (place < load_32(LIST_FIELD(a.blobs, kept)))
        store_words<4>(
            TRACE_FIELD(a.blobs, place, first_row),
            { { atomic_add(LIST_FIELD(a.blobs, nb_rows), box_of(a.blobs, place).count) } });
}

/* Of several runs in a row any one may stay, and then pixels are missing from the blob's area. */
struct StoreEnds {
    const LFVTraceArgs &a;

    METHOD void operator()(u32 place, u32 ends, int y) const
    {
        const Rows rows = rows_of(a, place);

        if (rows.ends)
            store_32(rows.ends + 4 * (y - rows.top), ends);
    }
};

KERNEL(LFV_BLOBS_THREADS) list_ends(const LFVTraceArgs a)
{
    pdl_wait();
    for_kept_runs(a.blobs, StoreEnds{ a });
}

DEV LFVRowEnds ends_at(const Rows &rows, int y)
{
    const u32 word = load_32(rows.ends + 4 * y);

    return { (u16)word, (u16)(word >> 16) };
}

/* Those past the last have no points. */
DEV LFVSideStep step_at(const Rows &rows, int index)
{
    const int way = index < rows.count ? 1 : -1, y = way > 0 ? index : 2 * rows.count - 1 - index;
    const bool is_last = y == (way > 0 ? rows.count - 1 : 0);

    if (y < 0)
        return {};
    return lfv_side_step(y, way, is_last, ends_at(rows, y), ends_at(rows, is_last ? y : y + way));
}

DEV void write_points(const Rows &rows, u64 points)
{
    for (int first = 0; first < 2 * rows.count; first += 32) {
        const LFVSideStep step = step_at(rows, first + lane_index());
        const u32 end = warp_inclusive_sum<u32>(step.length, 1);

        for (int k = 0; k < step.length; k++)
            store_32(points + 4 * (end - step.length + k),
                     (step.x + k * step.dx - rows.left) | (u32)(k ? step.later_y : step.y) << 16);
        points += 4 * shfl(end, 31);
    }
}

DEV void trace_blob(const LFVTraceArgs &a, u32 place)
{
    const LFVBlobsArgs &b = a.blobs;
    const Rows rows = rows_of(a, place);
    u32 area = 0, length = 0, diagonals = 0, first = 0;

    for (int i = lane_index(); rows.ends && i < 2 * rows.count; i += 32) {
        const LFVSideStep step = step_at(rows, i);

        area += i < rows.count ? ends_at(rows, i).x1 - ends_at(rows, i).x0 : 0;
        length += step.length;
        diagonals += step.is_diagonal;
    }
    length = warp_sum(length);
    diagonals = warp_sum(diagonals);
    if (warp_sum(area) != load_32(sums_at(b, place) + offsetof(LFVBlobSums, area)) || !length)
        return;
    const u32 pairs = LFV_DIV_UP(length, 2);

    if (!lane_index())
        first = atomic_add(LIST_FIELD(b, pairs_wanted), pairs);
    first = shfl(first, 0);
    if (first + pairs > a.max_pairs)
        return;
    write_points(rows, of_frame(a.points) + 8 * (u64)first);
    if (lane_index())
        return;
    atomic_max(LIST_FIELD(b, nb_pairs), first + pairs);
    store_32(TRACE_FIELD(b, place, first_pair), first);
    store_32(TRACE_FIELD(b, place, length), length);
    store_32(TRACE_FIELD(b, place, diagonals), diagonals);
}

KERNEL(LFV_BLOBS_THREADS) trace_sides(const LFVTraceArgs a)
{
    pdl_wait();
    const u32 count = load_32(LIST_FIELD(a.blobs, kept));

    for (u32 place = block_x() * WARPS + warp_index(); place < count; place += grid_w() * WARPS)
        trace_blob(a, place);
}
