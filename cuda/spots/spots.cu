/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * From the band-pass to spots. Peaks are found by block-wise non-maximum suppression (Neubeck and
 * Van Gool, ICPR 2006): only the greatest pixel of a cell is compared with all its neighbours.
 *
 *     find_spots       a warp for 8 cells, in turn: the peak, and the disk moved until it settles
 *     separate_spots   a lane for each cell; the warp looks around each of its spots in turn
 *     spot_moments     a warp for each spot that radix_select.cu has kept
 *
 * A warp walks a square in raster order, 32 pixels at a time:
 *
 *     lane   0  1  2 ... 10
 *           11 12 13 ... 21
 *           22 ... 31  0
 */

#include "args.h"
#include "cuda/blobs/union_find.cuh"
#include "cuda/device/reduce.cuh"

DEV int own_warp()
{
    return block_x() * LFV_SPOTS_WARPS + warp_index();
}

DEV u64 mass_at(const LFVSpotsArgs &a, int cell)
{
    return of_frame(a.list.areas) + 4 * (u64)cell;
}

DEV LFVSpotPlace load_place(const LFVSpotsArgs &a, int cell)
{
    const Words<2> w = load_words<2>(of_frame(a.places) + 8 * (u64)cell);

    return { (int16_t)w.v[0], (int16_t)(w.v[0] >> 16), (int16_t)w.v[1], (int16_t)(w.v[1] >> 16) };
}

DEV void store_place(const LFVSpotsArgs &a, int cell, LFVSpotPlace place)
{
    store_words<2>(of_frame(a.places) + 8 * (u64)cell,
                   { { lfv_spot_centre(place), (u16)place.dx | (u32)(u16)place.dy << 16 } });
}

DEV u32 band_at(const LFVSpotsArgs &a, int x, int y)
{
    const LFVSpotMethod &m = a.method;

    return (u32)x < (u32)m.w && (u32)y < (u32)m.h
               ? load_32(of_frame(a.weights) + 4 * (u64)(y * m.w + x))
               : LFV_NO_WEIGHT;
}

/* The lane's pixels of a square. */
struct Walk {
    int side, x, y, step_x, step_y;

    METHOD explicit Walk(int length) : side(length)
    {
        y = divide(lane_index(), side);
        x = lane_index() - y * side;
        step_y = divide(32, side);
        step_x = 32 - step_y * side;
    }

    METHOD bool goes_on() const
    {
        return y < side;
    }

    METHOD void advance()
    {
        const bool wraps = x + step_x >= side;

        x += step_x - (wraps ? side : 0);
        y += step_y + wraps;
    }

    METHOD bool is_in_disk() const
    {
        const int r = side / 2;

        return (x - r) * (x - r) + (y - r) * (y - r) <= r * r;
    }
};

DEV u32 min_peak(const LFVSpotsArgs &a)
{
    return a.min_peak.first ? load_32(of_frame(a.min_peak)) : a.method.min_peak;
}

/* The greatest pixel of a square as y << 16 | x, or ~0 if it is too low for a peak. */
DEV u32 greatest_in(const LFVSpotsArgs &a, int left, int top, int side)
{
    u32 most = min_peak(a) - 1, at = ~0u;

    for (Walk w(side); w.goes_on(); w.advance()) {
        const u32 weight = lfv_weight_of(band_at(a, left + w.x, top + w.y));

        at = weight > most ? (u32)(top + w.y) << 16 | (u32)(left + w.x) : at;
        most = LFV_MAX(most, weight);
    }
    return ~warp_max(warp_max(most) == most ? ~at : 0);
}

/* Offsets count from the corner until the end, so that the warp adds nothing negative. */
DEV LFVDiskSums sum_disk(const LFVSpotsArgs &a, LFVSpotPlace place)
{
    const int r = a.method.radius;
    u64 mass = 0, by_x = 0, by_y = 0;
    u32 seen = 0;

    for (Walk w(2 * r + 1); w.goes_on(); w.advance()) {
        const u32 pixel = w.is_in_disk() ? band_at(a, place.x - r + w.x, place.y - r + w.y) : 0;
        const u32 weight = lfv_weight_of(pixel);

        mass += weight;
        by_x += weight * w.x;
        by_y += weight * w.y;
        seen |= pixel;
    }
    mass = warp_sum_64(mass);
    by_x = warp_sum_64(by_x) - r * mass;
    by_y = warp_sum_64(by_y) - r * mass;
    return { (int64_t)mass, (int64_t)by_x, (int64_t)by_y, warp_max(seen) >= LFV_NO_WEIGHT };
}

DEV void find_spot(const LFVSpotsArgs &a, int column, int row)
{
    const LFVSpotMethod &m = a.method;
    const int r = m.peak_radius, cell = row * m.across + column;
    const u32 peak = greatest_in(a, column * (r + 1), row * (r + 1), r + 1);
    u32 mass = 0;
    LFVSpotPlace place = { (int16_t)peak, (int16_t)(peak >> 16) };

    if (greatest_in(a, place.x - r, place.y - r, 2 * r + 1) == peak) {
        LFVDiskSums sums;
        int moves = 0;

        do
            sums = sum_disk(a, place);
        while (lfv_spot_move(&place, sums, moves++));
        mass = lfv_spot_mass(&m, sums);
    }
    if (!lane_index())
        store_32(mass_at(a, cell), mass);
    if (!lane_index() && mass)
        store_place(a, cell, place);
}

/* Most cells have no pixel that is high enough for a peak, and a few lanes can tell. */
KERNEL(LFV_BLOBS_THREADS) find_spots(const LFVSpotsArgs a)
{
    const LFVSpotMethod &m = a.method;
    const int LANES = 32 / LFV_CELLS_OF_WARP, side = m.peak_radius + 1;
    const int first = own_warp() * LFV_CELLS_OF_WARP, column = first + lane_index() / LANES;
    u32 most = 0;

    pdl_wait();
    for (int x = lane_index() % LANES; x < side; x += LANES)
        for (int y = 0; y < side; y++) {
            const u32 weight = lfv_weight_of(band_at(a, column * side + x, block_y() * side + y));

            most = LFV_MAX(most, weight);
        }
    const u32 high = ballot_sync(most >= min_peak(a));

    NO_UNROLL
    for (int i = 0; i < LFV_CELLS_OF_WARP && first + i < m.across; i++) {
        if (high >> LANES * i & ((1 << LANES) - 1))
            find_spot(a, first + i, block_y());
        else if (!lane_index())
            store_32(mass_at(a, block_y() * m.across + first + i), 0);
    }
}

DEV bool gives_way(const LFVSpotsArgs &a, int cell, u32 mass)
{
    const LFVSpotMethod &m = a.method;
    const LFVSpotPlace place = load_place(a, cell);
    const LFVCells near = lfv_cells_around(&m, place);
    bool has_rival = false;

    for (Walk w(LFV_MAX(near.x1 - near.x0, near.y1 - near.y0)); w.goes_on(); w.advance()) {
        const int x = near.x0 + w.x, y = near.y0 + w.y, other = y * m.across + x;

        has_rival |= x < near.x1 && y < near.y1 &&
                     lfv_spot_rank(load_32(of_frame(a.rivals) + 4 * (u64)other), other) >
                         lfv_spot_rank(mass, cell) &&
                     lfv_spots_are_close(&m, place, load_place(a, other));
    }
    return ballot_sync(has_rival);
}

KERNEL(LFV_BLOBS_THREADS) separate_spots(const LFVSpotsArgs a)
{
    const int cell = own_word(), lane = lane_index();
    const bool is_cell = cell < a.method.across * a.method.down;

    pdl_wait();
    u32 mass = is_cell ? load_32(mass_at(a, cell)) : 0;

    for (u32 spots = ballot_sync(mass); spots; spots &= spots - 1)
        if (gives_way(a, cell - lane + ctz(spots), shfl(mass, ctz(spots))) && lane == ctz(spots))
            mass = 0;
    if (a.left.first && is_cell)
        store_32(of_frame(a.left) + 4 * (u64)cell, mass);
    if (!a.left.first && mass)
        store_32(of_frame(a.list.candidates) +
                     4 * (u64)atomic_add(LIST_FIELD(a.list, candidates), 1),
                 16 * cell);
}

DEV void mark_pixel(const LFVSpotsArgs &a, int x, int y)
{
    const int bit = a.kept_x + x;

    atomic_or(of_frame(a.kept) + 4 * (y * a.kept_pitch + bit / 32), 1u << bit % 32);
}

/* Fills in the LFVBlobSums at blob, as lfv_spots_finish() takes them. */
DEV void measure_spot(const LFVSpotsArgs &a, u64 blob)
{
    const LFVSpotPlace place = load_place(a, load_32(blob + offsetof(LFVBlobSums, first)) / 16);
    const int r = a.method.radius;
    u64 sum[6] = {};
    u32 box[4] = {}, area = 0;

    for (Walk w(2 * r + 1); w.goes_on(); w.advance()) {
        const int x = place.x - r + w.x, y = place.y - r + w.y;
        const u64 weight = w.is_in_disk() ? lfv_weight_of(band_at(a, x, y)) : 0;
        const int factor[] = { 1, w.x, w.y, w.x * w.x, w.x * w.y, w.y * w.y };
        const int side[] = { LFV_MAX_SIDE - w.x, LFV_MAX_SIDE - w.y, w.x + 1, w.y + 1 };

        if (!weight)
            continue;
        UNROLL
        for (int i = 0; i < 6; i++)
            sum[i] += weight * (u32)factor[i];
        UNROLL
        for (int i = 0; i < 4; i++)
            box[i] = LFV_MAX(box[i], (u32)side[i]);
        area++;
        if (a.kept.first)
            mark_pixel(a, x, y);
    }
    UNROLL
    for (int i = 0; i < 6; i++)
        sum[i] = warp_sum_64(sum[i]);
    UNROLL
    for (int i = 0; i < 4; i++)
        box[i] = warp_max(box[i]);
    area = warp_sum(area);
    if (lane_index())
        return;
    store_32(blob + offsetof(LFVBlobSums, first), lfv_spot_centre(place));
    store_32(blob + offsetof(LFVBlobSums, area), area);
    UNROLL
    for (int i = 0; i < 4; i++)
        store_32(blob + offsetof(LFVBlobSums, box) + 4 * i, box[i]);
    UNROLL
    for (int i = 0; i < 6; i++)
        store_64(blob + offsetof(LFVBlobSums, sum) + 8 * i, sum[i]);
}

KERNEL(LFV_BLOBS_THREADS) spot_moments(const LFVSpotsArgs a)
{
    pdl_wait();
    const u32 count = load_32(LIST_FIELD(a.list, kept));

    for (u32 i = own_warp(); i < count; i += grid_w() * LFV_SPOTS_WARPS)
        measure_spot(a, sums_at(a.list, i));
}
