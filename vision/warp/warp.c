/*
 * A warp in C. It finds the places of a piece of a row, which vectorises, and then gathers.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "warp.h"

#define PIECE 256 /* pixels */

typedef struct Piece {
    int x, y, count;
    LFVWarpPlace places[PIECE];
    uint32_t levels[4 * PIECE];
} Piece;

LFV_INLINE void find_places_as(Piece *restrict piece, LFVWarpMap map, int kind)
{
    const int x = piece->x, y = piece->y, count = piece->count;

    for (int i = 0; i < count; i++)
        piece->places[i] = lfv_warp_place(&map, kind, x + i, y);
}

LFV_ROW_FUNCTION(void, find_places, (Piece * piece, const LFVWarpMap *map, int kind),
                 (piece, map, kind))
{
    if (kind == LFV_WARP_AFFINE)
        find_places_as(piece, *map, LFV_WARP_AFFINE);
    else if (kind == LFV_WARP_PERSPECTIVE)
        find_places_as(piece, *map, LFV_WARP_PERSPECTIVE);
    else
        find_places_as(piece, *map, LFV_WARP_LENS);
}

/* The bytes of a sample are given apart from the format, so that they can be a constant. */
LFV_INLINE uint32_t level_at(const LFVFormat *fmt, int bytes, const uint8_t *at)
{
    uint16_t word;

    if (bytes == 1)
        return *at;
    memcpy(&word, at, sizeof(word));
    word = (fmt->swapped ? __builtin_bswap16(word) : word) >> fmt->shift;
    return LFV_MIN(word, (1 << fmt->depth) - 1);
}

static uint32_t interpolate_at_border(const LFVTask *task, const LFVImage *src, int plane,
                                      int channel, LFVWarpPlace at)
{
    const LFVWarpPlan *plan = task->plan;
    const LFVFormat *fmt = &task->in->fmt;
    const LFVLayout *layout = &fmt->plane[plane];
    uint32_t levels[4];

    at = (LFVWarpPlace){ lfv_warp_limit(at.x), lfv_warp_limit(at.y) };
    for (int i = 0; i < 4; i++) {
        const int x =
            lfv_border_index(lfv_warp_sample(at.x) + i % 2, plan->map[plane].w, plan->border);
        const int y =
            lfv_border_index(lfv_warp_sample(at.y) + i / 2, plan->map[plane].h, plan->border);

        levels[i] =
            x < 0 || y < 0
                ? (uint32_t)lfv_black(fmt, layout->component[channel])
                : level_at(fmt, fmt->bytes,
                           lfv_row(src, plane, y) + (x * layout->channels + channel) * fmt->bytes);
    }
    return lfv_interpolate(&plan->map[plane], at, levels);
}

LFV_INLINE void gather(const LFVTask *task, Piece *restrict piece, const LFVImage *src, int plane,
                       int bytes)
{
    const LFVWarpMap *map = &((const LFVWarpPlan *)task->plan)->map[plane];
    const LFVFormat *fmt = &task->in->fmt;
    const int channels = fmt->plane[plane].channels, pixel = channels * bytes;
    const ptrdiff_t pitch = src->pitch[plane];

    for (int channel = 0; channel < channels; channel++) {
        const uint8_t *origin = src->data[plane] + channel * bytes;

        for (int i = 0; i < piece->count; i++) {
            const LFVWarpPlace at = piece->places[i];
            uint32_t *out = &piece->levels[i * channels + channel];

            if (lfv_warp_is_inside(map, at)) {
                const uint8_t *first = origin + lfv_warp_inner_sample(at.y) * pitch +
                                       lfv_warp_inner_sample(at.x) * pixel;
                const uint32_t levels[] = { level_at(fmt, bytes, first),
                                            level_at(fmt, bytes, first + pixel),
                                            level_at(fmt, bytes, first + pitch),
                                            level_at(fmt, bytes, first + pitch + pixel) };

                *out = lfv_interpolate(map, at, levels);
            } else {
                *out = interpolate_at_border(task, src, plane, channel, at);
            }
        }
    }
}

static void warp_slice(LFVTask *task, const void *arg, int index, int count)
{
    const LFVWarpPlan *plan = task->plan;
    const LFVFormat *fmt = &task->in->fmt;
    const LFVJob *job = arg;
    Piece piece;

    for (int p = 0; p < fmt->nb_planes; p++) {
        const LFVExtent e = lfv_extent(fmt, p, task->out->w, task->out->h);

        for (piece.y = lfv_slice_start(e.h, index, count);
             piece.y < lfv_slice_start(e.h, index + 1, count); piece.y++) {
            for (piece.x = 0; piece.x < e.w; piece.x += PIECE) {
                piece.count = LFV_MIN(PIECE, e.w - piece.x);
                find_places(&piece, &plan->map[p], plan->kind);
                if (fmt->bytes == 1)
                    gather(task, &piece, job->src, p, 1);
                else
                    gather(task, &piece, job->src, p, 2);
                lfv_write_levels(fmt, lfv_row(job->dst, p, piece.y) + piece.x * e.pixel,
                                 piece.levels, piece.count * fmt->plane[p].channels);
            }
        }
    }
}

static void run_warp(LFVTask *task, const LFVJob *job)
{
    lfv_task_slices(task, warp_slice, job);
}

#define OFFSET(field) offsetof(LFVWarpParams, field)
const LFVOp lfv_op_warp = {
    .name = "warp",
    .options = LFV_OPTION_TABLE(LFV_WARP_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVWarpParams),
    .plan_size = sizeof(LFVWarpPlan),
    .plan = lfv_warp_plan,
    .run = run_warp,
};
