/*
 * A warp in C, a piece of a row at a time. Finding the places and interpolating are vectorised, and
 * between them the four samples around each place are gathered, mostly one by one.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "piece.h"

#define PREFETCH_STEP 16

/* The offset of a place whose samples are not all in the picture. */
#define OUTSIDE PTRDIFF_MIN

LFV_INLINE void find_places_as(LFVWarpPiece *restrict piece, LFVWarpMap map, int kind)
{
    const int x = piece->x, y = piece->y, count = piece->count;

    for (int i = 0; i < count; i++) {
        const LFVWarpPlace at = lfv_warp_place(&map, kind, x + i, y);

        piece->place_x[i] = at.x;
        piece->place_y[i] = at.y;
    }
}

LFV_ROW_FUNCTION(void, find_places, (LFVWarpPiece * piece, const LFVWarpMap *map, int kind),
                 (piece, map, kind))
{
    if (kind == LFV_WARP_AFFINE)
        find_places_as(piece, *map, LFV_WARP_AFFINE);
    else if (kind == LFV_WARP_PERSPECTIVE)
        find_places_as(piece, *map, LFV_WARP_PERSPECTIVE);
    else if (kind == LFV_WARP_LENS)
        find_places_as(piece, *map, LFV_WARP_LENS);
    else if (kind == LFV_WARP_WIDE_LENS)
        find_places_as(piece, *map, LFV_WARP_WIDE_LENS);
    else
        find_places_as(piece, *map, LFV_WARP_FISHEYE);
}

LFV_ROW_FUNCTION(void, find_offsets,
                 (LFVWarpPiece *restrict piece, int first, const LFVWarpMap *restrict map,
                  int32_t pitch, int32_t pixel),
                 (piece, first, map, pitch, pixel))
{
    for (int i = first, count = piece->count; i < count; i++) {
        const LFVWarpPlace at = { piece->place_x[i], piece->place_y[i] };
        const ptrdiff_t offset = (ptrdiff_t)(int32_t)lfv_warp_inner_sample(at.y) * pitch +
                                 (int32_t)lfv_warp_inner_sample(at.x) * pixel;

        piece->offset[i] = lfv_warp_is_inside(map, at) ? offset : OUTSIDE;
    }
}

/* One channel of a plane of the source. */
typedef struct Source {
    const uint8_t *origin;
    ptrdiff_t pitch;
    int pixel, bytes;
    const LFVWarpMap *map;
    int border;
    uint32_t black; ///< as it is stored
} Source;

static void gather_at_border(LFVWarpPiece *piece, const Source *s, int i)
{
    const int left = lfv_warp_sample(piece->place_x[i] = lfv_warp_limit(piece->place_x[i]));
    const int top = lfv_warp_sample(piece->place_y[i] = lfv_warp_limit(piece->place_y[i]));
    uint32_t samples[4];

    if (s->border == LFV_BORDER_ZERO &&
        (left < -1 || left >= s->map->w || top < -1 || top >= s->map->h)) {
        piece->upper[i] = piece->lower[i] = s->black * (1 + (1 << 8 * s->bytes));
        return;
    }
    for (int k = 0; k < 4; k++) {
        const int x = lfv_border_index(left + k % 2, s->map->w, s->border);
        const int y = lfv_border_index(top + k / 2, s->map->h, s->border);

        samples[k] = x < 0 || y < 0
                         ? s->black
                         : lfv_sample(s->bytes, s->origin + y * s->pitch + x * s->pixel, 0);
    }
    piece->upper[i] = samples[0] | samples[1] << 8 * s->bytes;
    piece->lower[i] = samples[2] | samples[3] << 8 * s->bytes;
}

/* With a pixel that is a constant, a compiler loads each pair at once. */
LFV_INLINE void gather_as(int bytes, int pixel, LFVWarpPiece *restrict piece, int first,
                          const Source *s)
{
    const uint8_t *origin = s->origin;
    const ptrdiff_t pitch = s->pitch;

#pragma GCC unroll 8
    for (int i = first, count = piece->count; i < count; i++) {
        const uint8_t *at;

        if (piece->offset[i] == OUTSIDE) {
            gather_at_border(piece, s, i);
            continue;
        }
        at = origin + piece->offset[i];
        piece->upper[i] = lfv_sample(bytes, at, 0) | lfv_sample(bytes, at + pixel, 0) << 8 * bytes;
        at += pitch;
        piece->lower[i] = lfv_sample(bytes, at, 0) | lfv_sample(bytes, at + pixel, 0) << 8 * bytes;
    }
}

/*
 * The places of a row cut across the rows of the source, which a CPU's own prefetching cannot
 * follow. Unless the picture is turned far, the next row of the output needs the row below them.
 */
static void prefetch_for_next_row(const LFVWarpPiece *piece, int first, const uint8_t *origin,
                                  ptrdiff_t pitch)
{
    for (int i = first; i < piece->count; i += PREFETCH_STEP)
        if (piece->offset[i] != OUTSIDE)
            __builtin_prefetch(origin + piece->offset[i] + 2 * pitch);
}

static void gather(LFVWarpPiece *piece, int first, const Source *s)
{
    if (s->pixel == 1)
        gather_as(1, 1, piece, first, s);
    else
        LFV_FOR_BYTES(s->bytes, gather_as, s->pixel, piece, first, s);
}

LFV_INLINE uint32_t level_of(int bytes, const LFVFormat *fmt, uint32_t pair, int second)
{
    const uint32_t word = second ? pair >> 8 * bytes : pair & ((1 << 8 * bytes) - 1);

    return bytes == 1 ? word : lfv_level_of_word(fmt, word);
}

/* The results replace the upper pairs. */
LFV_INLINE void interpolate_as(int bytes, LFVWarpPiece *restrict piece, LFVFormat fmt,
                               LFVWarpMap map)
{
    for (int i = 0, count = piece->count; i < count; i++) {
        const uint32_t levels[] = { level_of(bytes, &fmt, piece->upper[i], 0),
                                    level_of(bytes, &fmt, piece->upper[i], 1),
                                    level_of(bytes, &fmt, piece->lower[i], 0),
                                    level_of(bytes, &fmt, piece->lower[i], 1) };

        piece->upper[i] =
            lfv_interpolate(&map, (LFVWarpPlace){ piece->place_x[i], piece->place_y[i] }, levels);
    }
}

LFV_ROW_FUNCTION(void, interpolate,
                 (LFVWarpPiece * piece, const LFVFormat *fmt, const LFVWarpMap *map),
                 (piece, fmt, map))
{
    LFV_FOR_BYTES(fmt->bytes, interpolate_as, piece, *fmt, *map);
}

static void warp_piece(const LFVTask *task, const LFVWarpPlan *plan, const LFVJob *job, int p,
                       LFVWarpPiece *piece)
{
    const LFVFormat *fmt = &task->in->fmt;
    const int channels = fmt->plane[p].channels;
    Source s = { .pitch = job->src->pitch[p],
                 .pixel = channels * fmt->bytes,
                 .bytes = fmt->bytes,
                 .map = &plan->map[p],
                 .border = plan->border };
    int gathered = 0;

    find_places(piece, s.map, plan->kind);
    if (LFV_HAVE_AVX2 && lfv_isa() == LFV_ISA_AVX512 && channels == 1)
        gathered = lfv_warp_gather_avx512(piece, s.map, job->src->data[p], s.pitch, s.bytes);
    find_offsets(piece, gathered, s.map, (int32_t)s.pitch, s.pixel);
    prefetch_for_next_row(piece, gathered, job->src->data[p], s.pitch);
    for (int channel = 0; channel < channels; channel++) {
        const uint32_t black = lfv_black(fmt, fmt->plane[p].component[channel]);
        uint8_t stored[2];

        lfv_write_levels(fmt, stored, &black, 1);
        s.black = lfv_sample(fmt->bytes, stored, 0);
        s.origin = job->src->data[p] + channel * fmt->bytes;
        gather(piece, gathered, &s);
        interpolate(piece, fmt, s.map);
        for (int i = 0; i < piece->count && channels > 1; i++)
            piece->levels[i * channels + channel] = piece->upper[i];
    }
    lfv_write_levels(fmt, lfv_row(job->dst, p, piece->y) + piece->x * s.pixel,
                     channels > 1 ? piece->levels : piece->upper, piece->count * channels);
}

typedef struct Work {
    const LFVWarpPlan *plan;
    const LFVJob *job;
} Work;

static void warp_slice(LFVTask *task, const void *arg, int index, int count)
{
    const LFVFormat *fmt = &task->in->fmt;
    const Work *work = arg;
    LFVWarpPiece piece;

    for (int p = 0; p < fmt->nb_planes; p++) {
        const LFVExtent e = lfv_extent(fmt, p, task->out->w, task->out->h);

        for (piece.y = lfv_slice_start(e.h, index, count);
             piece.y < lfv_slice_start(e.h, index + 1, count); piece.y++) {
            if (work->plan->taps) {
                lfv_lanczos_row(task, work->plan, work->job, p, piece.y);
                continue;
            }
            for (piece.x = 0; piece.x < e.w; piece.x += LFV_WARP_PIECE) {
                piece.count = LFV_MIN(LFV_WARP_PIECE, e.w - piece.x);
                warp_piece(task, work->plan, work->job, p, &piece);
            }
        }
    }
}

void lfv_warp_run(LFVTask *task, const LFVWarpPlan *plan, const LFVJob *job)
{
    lfv_task_slices(task, warp_slice, &(Work){ plan, job });
}

static int plan_warp(LFVTask *task, const void *params)
{
    return lfv_warp_plan(task, task->plan, params);
}

static void run_warp(LFVTask *task, const LFVJob *job)
{
    lfv_warp_run(task, task->plan, job);
}

#define OFFSET(field) offsetof(LFVWarpParams, field)
const LFVOp lfv_op_warp = {
    .name = "warp",
    .options = LFV_OPTION_TABLE(LFV_WARP_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVWarpParams),
    .plan_size = sizeof(LFVWarpPlan),
    .plan = plan_warp,
    .run = run_warp,
};
