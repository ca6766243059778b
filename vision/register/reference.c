/*
 * What registration needs of its reference: the cells that have the most contrast at each level,
 * and the templates of the search. It is worked out once, in C for both twins.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <stdlib.h>

#include "register.h"
#include "vision/base/exact.h"

#define SIDE LFV_CELL_SIDE
/* The higher levels only have to bring the transform within reach of the next. */
#define MAX_HIGHER_CELLS 256

/* The search is at the lowest level where the region and the reach are within these. */
#define SEARCH_PIXELS 8192
#define SEARCH_REACH  64
/* It goes no higher than where the region has this side, nor ever farther than this. */
#define SEARCH_MIN_SIDE  8
#define SEARCH_MAX_REACH 256
#define DEGREES_A_TURN   5
/* A template is the reference less its mean over this radius, so that shading cannot lead it. */
#define SHADING_RADIUS 4

/* The higher levels of a dim picture are amplified, but stay so many bits below their limit. */
#define HEADROOM_BITS 4

typedef struct Reference {
    LFVTask *task;
    LFVBitmap inside;
    LFVPyramid pyramid;
    LFVPyramidMemory memory;
} Reference;

typedef struct Slopes {
    int32_t along[2][LFV_CELL_PIXELS];
    uint8_t counts[LFV_CELL_PIXELS];
    int32_t steepest;
    uint64_t energy;
} Slopes;

static int is_inside(const Reference *r, int level, int x, int y)
{
    const int middle = (1 << level) / 2;

    return x >= 0 && y >= 0 && x < r->pyramid.w >> level && y < r->pyramid.h >> level &&
           lfv_bitmap_get(&r->inside, (x << level) + middle, (y << level) + middle);
}

/* By Sobel's operator of 5x5. A pixel counts if that lies within the picture. */
static void find_slopes(Slopes *s, const Reference *r, int level, int left, int top)
{
    const LFVGrayPlane plane = lfv_pyramid_plane(&r->pyramid, r->memory.levels, level);
    int32_t smooth[SIDE + 4][SIDE], rising[SIDE + 4][SIDE];

    for (int j = 0; j < SIDE + 4; j++) {
        uint16_t v[SIDE + 4];

        lfv_plane_copy_row(v, &plane, left - 2, top - 2 + j, SIDE + 4);
        for (int i = 0; i < SIDE; i++) {
            smooth[j][i] = v[i] + v[i + 4] + 4 * (v[i + 1] + v[i + 3]) + 6 * v[i + 2];
            rising[j][i] = v[i + 4] - v[i] + 2 * (v[i + 3] - v[i + 1]);
        }
    }
    s->energy = s->steepest = 0;
    for (int k = 0; k < LFV_CELL_PIXELS; k++) {
        const int i = k % SIDE, j = k / SIDE, x = left + i, y = top + j;

        s->counts[k] =
            x >= 2 && y >= 2 && x < plane.w - 2 && y < plane.h - 2 && is_inside(r, level, x, y);
        s->along[0][k] = rising[j][i] + rising[j + 4][i] +
                         4 * (rising[j + 1][i] + rising[j + 3][i]) + 6 * rising[j + 2][i];
        s->along[1][k] =
            smooth[j + 4][i] - smooth[j][i] + 2 * (smooth[j + 3][i] - smooth[j + 1][i]);
        for (int axis = 0; s->counts[k] && axis < 2; axis++) {
            s->energy += abs(s->along[axis][k]);
            s->steepest = LFV_MAX(s->steepest, abs(s->along[axis][k]));
        }
    }
}

static void fill_cell(LFVCell *cell, const Reference *r, int level, int steepest)
{
    const LFVGrayPlane plane = lfv_pyramid_plane(&r->pyramid, r->memory.levels, level);
    Slopes slopes;

    find_slopes(&slopes, r, level, cell->x, cell->y);
    for (int j = 0; j < SIDE; j++)
        lfv_plane_copy_row(cell->level + j * SIDE, &plane, cell->x, cell->y + j, SIDE);
    for (int axis = 0; axis < 2; axis++)
        for (int k = 0; k < LFV_CELL_PIXELS; k++)
            cell->slope[axis][k] =
                slopes.counts[k]
                    ? (int16_t)lrint((double)slopes.along[axis][k] * INT16_MAX / steepest)
                    : LFV_NO_SLOPE;
}

/* How many cells cover the region's box along one axis of a level. */
static int cells_along(int start, int size, int level)
{
    return LFV_DIV_UP(((start + size - 1) >> level) + 1 - (start >> level), SIDE);
}

/* Returns the number of cells. ranks has room for all that cover the box. */
static int choose_cells(LFVCell *cells, uint64_t *ranks, const Reference *r, const LFVRoi *box,
                        int level)
{
    const int INDEX_BITS = 24, across = cells_along(box->x, box->w, level);
    const int left = box->x >> level, top = box->y >> level;
    int count = 0, steepest = 0, first;

    for (int k = 0; k < across * cells_along(box->y, box->h, level); k++) {
        Slopes slopes;

        find_slopes(&slopes, r, level, left + k % across * SIDE, top + k / across * SIDE);
        steepest = LFV_MAX(steepest, slopes.steepest);
        if (slopes.energy)
            ranks[count++] = slopes.energy << INDEX_BITS | k;
    }
    qsort(ranks, count, sizeof(*ranks), lfv_ascending);
    first = LFV_MAX(count - (level ? MAX_HIGHER_CELLS : LFV_MAX_CELLS), 0);
    /* In raster order, the frame is read as it lies in memory. */
    for (int i = first; i < count; i++)
        ranks[i] &= (1 << INDEX_BITS) - 1;
    qsort(ranks + first, count - first, sizeof(*ranks), lfv_ascending);
    for (int i = first; i < count; i++) {
        cells[i - first].x = left + (int)ranks[i] % across * SIDE;
        cells[i - first].y = top + (int)ranks[i] / across * SIDE;
        fill_cell(&cells[i - first], r, level, steepest);
    }
    return count - first;
}

static void plan_cells(LFVRegisterPlan *plan, const Reference *r)
{
    const LFVRoi *box = &plan->roi;
    const int all = cells_along(box->x, box->w, 0) * cells_along(box->y, box->h, 0);
    LFVAlignMethod *m = &plan->method;
    const int room = LFV_MIN(all, LFV_MAX_CELLS) + m->first_level * LFV_MIN(all, MAX_HIGHER_CELLS);
    uint64_t *ranks = lfv_task_alloc(r->task, all, sizeof(*ranks));
    LFVCell *cells = lfv_task_alloc(r->task, room, sizeof(*cells));

    for (int level = 0; ranks && cells && level <= m->first_level; level++)
        m->first_cell[level + 1] =
            m->first_cell[level] + choose_cells(cells + m->first_cell[level], ranks, r, box, level);
    plan->cells = m->first_cell[1] ? cells : NULL;
}

/* A pixel of the top level, less the mean of those around it that are in the region. */
static float detail_at(const Reference *r, int x, int y)
{
    const int top = r->pyramid.top;
    const LFVGrayPlane plane = lfv_pyramid_plane(&r->pyramid, r->memory.levels, top);
    int sum = 0, count = 0;

    if (!is_inside(r, top, x, y))
        return 0;
    for (int j = y - SHADING_RADIUS; j <= y + SHADING_RADIUS; j++) {
        for (int i = x - SHADING_RADIUS; i <= x + SHADING_RADIUS; i++) {
            if (is_inside(r, top, i, j)) {
                sum += lfv_plane_row(&plane, j)[i];
                count++;
            }
        }
    }
    return (float)lfv_plane_row(&plane, y)[x] - (float)sum / (float)count;
}

/* Bilinear, with 0 outside. */
static double detail_between(const float *details, const LFVCorrelation *c, double x, double y)
{
    const int left = (int)floor(x), top = (int)floor(y);
    double sum = 0;

    for (int j = LFV_MAX(top, 0); j <= LFV_MIN(top + 1, c->h - 1); j++)
        for (int i = LFV_MAX(left, 0); i <= LFV_MIN(left + 1, c->w - 1); i++)
            sum += (1 - fabs(x - i)) * (1 - fabs(y - j)) * details[j * c->w + i];
    return sum;
}

/* Each template is the reference as a frame would show it after one of the turns, in bytes. */
static void plan_templates(LFVRegisterPlan *plan, const Reference *r)
{
    const LFVAlignMethod *m = &plan->method;
    const LFVCorrelation *c = &m->search;
    const int left = c->x + c->places_w / 2, top = c->y + c->places_h / 2;
    const double centre_x = lfv_centre_at_level(m, 0, m->pyramid.top) - left;
    const double centre_y = lfv_centre_at_level(m, 1, m->pyramid.top) - top;
    float *details = lfv_task_alloc(r->task, (size_t)c->w * c->h, sizeof(*details)), largest = 1;

    plan->templates =
        (LFVGrayPlane){ lfv_task_alloc(r->task, lfv_plane_size(c->across * c->w, c->h),
                                       sizeof(uint16_t)),
                        c->across * c->w, c->h };
    if (r->task->out_of_memory)
        return;
    for (int k = 0; k < c->w * c->h; k++) {
        details[k] = detail_at(r, left + k % c->w, top + k / c->w);
        largest = fmaxf(largest, fabsf(details[k]));
    }
    for (int y = 0; y < c->h; y++) {
        for (int x = 0; x < plan->templates.w; x++) {
            const double *turn = m->turn[x / c->w], u = x % c->w - centre_x, v = y - centre_y;
            const double detail = detail_between(details, c, centre_x + turn[0] * u + turn[1] * v,
                                                 centre_y - turn[1] * u + turn[0] * v);

            lfv_plane_row(&plan->templates, y)[x] = (uint16_t)(128 + lrint(127 * detail / largest));
        }
    }
}

static int choose_top(const LFVRoi *box, int max_shift)
{
    int top = 0;

    while (top < LFV_PYRAMID_TOP && LFV_MIN(box->w, box->h) >> (top + 1) >= SEARCH_MIN_SIDE &&
           ((box->w >> top) * (box->h >> top) > SEARCH_PIXELS ||
            LFV_MAX(box->w, box->h) >> top > LFV_MAX_TEMPLATE || max_shift >> top > SEARCH_REACH))
        top++;
    return top;
}

/* The first turn is none, so that it wins a tie. */
static void plan_search(LFVAlignMethod *m, const LFVRoi *box, int max_shift, int picture_bytes)
{
    const int top = m->pyramid.top,
              reach = LFV_MIN(LFV_SHIFT_UP(max_shift, top) + 1, SEARCH_MAX_REACH);
    const int w = LFV_MIN(box->w >> top, LFV_MAX_TEMPLATE),
              h = LFV_MIN(box->h >> top, LFV_MAX_TEMPLATE);
    /* A turn moves the ends of a long, narrow region far, so its turns are finer. */
    const double degrees = DEGREES_A_TURN * LFV_MIN(2.0 * LFV_MIN(w, h) / LFV_MAX(w, h), 1);

    m->search = (LFVCorrelation){ .w = w,
                                  .h = h,
                                  .across = m->model == LFV_MODEL_TRANSLATION ? 1 : LFV_NB_TURNS,
                                  .down = 1,
                                  .template_step = w,
                                  .x = (box->x >> top) + ((box->w >> top) - w) / 2 - reach,
                                  .y = (box->y >> top) + ((box->h >> top) - h) / 2 - reach,
                                  .places_w = 2 * reach + 1,
                                  .places_h = 2 * reach + 1,
                                  .template_bytes = 1,
                                  .picture_bytes = top ? 2 : picture_bytes };
    for (int k = 0; k < LFV_NB_TURNS; k++) {
        const int steps = k % 2 ? (k + 1) / 2 : -k / 2;

        lfv_unit_vector(steps * degrees / 360, &m->turn[k][0], &m->turn[k][1]);
    }
}

static void plan_method(LFVAlignMethod *m, const LFVSpec *in, const LFVRoi *box,
                        const LFVRegisterParams *par)
{
    const int max_shift = par->max_shift ? LFV_MIN(par->max_shift, LFV_MAX(in->w, in->h))
                                         : LFV_DIV_UP(LFV_MIN(in->w, in->h), 8);
    const int top = choose_top(box, max_shift), only_shifts = par->model == LFV_MODEL_TRANSLATION;

    *m = (LFVAlignMethod){ .pyramid = { in->w, in->h, top },
                           .model = par->model,
                           .first_level = only_shifts ? LFV_MAX(top - 1, 0) : top,
                           .centre = { box->x + (box->w - 1) / 2.0, box->y + (box->h - 1) / 2.0 },
                           .half_size = { box->w / 2.0, box->h / 2.0 },
                           .max_shift = max_shift };
    m->nb_steps = m->first_level + (only_shifts ? 5 : 12);
    plan_search(m, box, max_shift, in->fmt.bytes);
}

void lfv_register_plan_reference(LFVTask *task, const LFVRegisterParams *par)
{
    LFVRegisterPlan *plan = task->plan;
    LFVAlignMethod *m = &plan->method;
    Reference r = { task };
    int lowest, highest, bits;

    plan_method(m, task->in, &plan->roi, par);
    if (!par->reference.levels)
        return;
    lfv_plane_range(&par->reference, &lowest, &highest);
    bits = 32 - __builtin_clz(highest | 1);
    m->pyramid.gain_bits =
        LFV_MAX(16 - task->in->fmt.depth, 16 - HEADROOM_BITS - (bits - par->fraction_bits));
    r.pyramid = m->pyramid;
    r.pyramid.gain_bits = 16 - bits;
    r.inside = lfv_roi_bitmap(task, &plan->roi);
    r.memory = lfv_pyramid_alloc(task, &r.pyramid);
    if (task->out_of_memory)
        return;
    for (int y = 0; y < task->in->h; y++)
        lfv_plane_copy_row(r.memory.levels + lfv_plane_size(task->in->w, y), &par->reference, 0, y,
                           task->in->w);
    lfv_pyramid_reduce(&r.pyramid, &r.memory);
    plan_cells(plan, &r);
    plan_templates(plan, &r);
}
