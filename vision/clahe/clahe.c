/*
 * CLAHE: the plan, and the C path.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <string.h>

#include "clahe.h"
#include "vision/base/border.h"
#include "vision/base/gray.h"
#include "vision/base/parse.h"
#include "vision/threshold/histogram.h"

#define PIECE 256 /* pixels */

/* Lists the runs of one row of a tile, unless runs is NULL, and returns their number. */
static int list_row(LFVRun *runs, int x0, int x1, int y, int w)
{
    LFVRun run = { x0, LFV_MIN(x1, w), y };
    int count = 0;

    for (int beyond = LFV_MAX(x0, w); beyond < x1; beyond++) {
        const int x = lfv_border_index(beyond, w, LFV_BORDER_MIRROR);

        if (run.x0 < run.x1 && x == run.x0 - 1) {
            run.x0--;
            continue;
        }
        if (run.x0 < run.x1 && runs)
            runs[count] = run;
        count += run.x0 < run.x1;
        run = (LFVRun){ x, x + 1, y };
    }
    if (runs)
        runs[count] = run;
    return count + 1;
}

static void list_runs(const LFVTask *task, LFVClahePlan *plan, const int *side)
{
    const int across = plan->method.tiles[0];
    uint32_t count = 0;

    for (int tile = 0; tile < plan->nb_tiles; tile++) {
        const int x = tile % across * side[0], top = tile / across * side[1];

        for (int y = top; y < top + side[1]; y++)
            count += list_row(plan->runs ? plan->runs + count : NULL, x, x + side[0],
                              lfv_border_index(y, task->in->h, LFV_BORDER_MIRROR), task->in->w);
        plan->first_runs[tile + 1] = count;
    }
}

static int plan_clahe(LFVTask *task, const void *params)
{
    const LFVClaheParams *par = params;
    const LFVSpec *in = task->in;
    LFVClahePlan *plan = task->plan;
    LFVClaheMethod *m = &plan->method;
    int side[2], has_rest, area;
    const int ret = lfv_parse_size("tiles", par->tiles ? par->tiles : "", &m->tiles[0],
                                   &m->tiles[1], LFV_MAX_TILES, &task->error);

    if (ret < 0)
        return ret;
    m->depth = in->fmt.depth;
    plan->nb_tiles = m->tiles[0] * m->tiles[1];
    if (plan->nb_tiles > LFV_MAX_CLAHE_BINS >> m->depth)
        return lfv_fail(&task->error, EINVAL,
                        "tiles: there would be %d tiles, and the limit at %d bits is %d. Use fewer",
                        plan->nb_tiles, m->depth, LFV_MAX_CLAHE_BINS >> m->depth);
    /* As in OpenCV, both sides grow by mirroring unless the tiles divide both. */
    has_rest = in->w % m->tiles[0] || in->h % m->tiles[1];
    for (int axis = 0; axis < 2; axis++) {
        side[axis] = (axis ? in->h : in->w) / m->tiles[axis] + has_rest;
        m->per_side[axis] = 1 / (float)side[axis];
    }
    area = side[0] * side[1];
    m->gain = (float)lfv_max_value(&in->fmt) / (float)area;
    m->limit = par->clip > 0 ? (uint32_t)LFV_CLIP(par->clip * area / (1 << m->depth), 1, area)
                             : (uint32_t)area;
    if (!(plan->first_runs = lfv_task_alloc(task, plan->nb_tiles + 1, sizeof(*plan->first_runs))))
        return -ENOMEM;
    list_runs(task, plan, side);
    plan->runs = lfv_task_alloc(task, plan->first_runs[plan->nb_tiles], sizeof(*plan->runs));
    list_runs(task, plan, side);
    return 0;
}

static int prepare_clahe(LFVTask *task)
{
    LFVClahePlan *plan = task->plan;

    plan->cells = lfv_task_alloc(task, 1, lfv_clahe_cells_size(task));
    plan->bins =
        lfv_task_alloc(task, task->threads.count, sizeof(*plan->bins) << plan->method.depth);
    plan->column_cells = lfv_task_alloc(task, task->in->w, sizeof(*plan->column_cells));
    plan->column_shares = lfv_task_alloc(task, task->in->w, sizeof(*plan->column_shares));
    for (int x = 0; !task->out_of_memory && x < task->in->w; x++) {
        const LFVClahePlace place = lfv_clahe_place(&plan->method, 0, x);

        plan->column_cells[x] = place.cell << plan->method.depth;
        plan->column_shares[x] = place.share;
    }
    return 0;
}

static void write_table(const LFVTask *task, int tile, const uint32_t *bins)
{
    const LFVClahePlan *plan = task->plan;
    const LFVClaheMethod m = plan->method;
    const int bytes = task->in->fmt.bytes, copies = lfv_clahe_copies(bytes);
    uint32_t clipped = 0, kept = 0;
    LFVClaheShares shares;
    int corners[4];

    for (int level = 0; level < 1 << m.depth; level++)
        clipped += bins[level] - LFV_MIN(bins[level], m.limit);
    shares = lfv_clahe_shares(&m, clipped);
    for (int k = 0; k < copies; k++)
        corners[k] = lfv_clahe_corner(&m, bytes, tile, k);
    for (int level = 0; level < 1 << m.depth; level++) {
        const uint32_t entry =
            lfv_clahe_entry(&m, shares, level, kept += LFV_MIN(bins[level], m.limit));

        for (int k = 0; k < copies; k++)
            if (corners[k] >= 0)
                lfv_set_sample(bytes, plan->cells, corners[k] + copies * level, entry);
    }
}

static void make_tables(LFVTask *task, const void *src, int index, int count)
{
    const LFVClahePlan *plan = task->plan;
    uint32_t *bins = plan->bins + (index << plan->method.depth);

    for (int tile = lfv_slice_start(plan->nb_tiles, index, count);
         tile < lfv_slice_start(plan->nb_tiles, index + 1, count); tile++) {
        lfv_count_levels(&task->in->fmt, bins, src, plan->runs + plan->first_runs[tile],
                         (int)(plan->first_runs[tile + 1] - plan->first_runs[tile]));
        write_table(task, tile, bins);
    }
}

/* The look-ups go one by one, and the blends are vectorised. */
LFV_INLINE void equalize_as(int bytes, void *restrict dst, const void *restrict gray,
                            const LFVClahePlan *plan, LFVClahePlace row, int x0, int n)
{
    const LFVClaheMethod m = plan->method;
    const int first = row.cell * m.tiles[0] << m.depth;
    const int32_t *columns = plan->column_cells + x0;
    const float *shares = plan->column_shares + x0;
    const uint8_t *cells = plan->cells;
    uint16_t entries[4 * PIECE];

    for (int i = 0; i < n; i++) {
        const int at = first + columns[i] + (int)lfv_sample(bytes, gray, x0 + i);

        if (bytes == 1)
            memcpy((uint8_t *)entries + 4 * i, cells + 4 * at, 4);
        else
            for (int k = 0; k < 4; k++)
                entries[4 * i + k] = lfv_sample(2, cells, at + lfv_clahe_deep_corner(&m, k));
    }
    for (int i = 0; i < n; i++) {
        float corners[4];

        for (int k = 0; k < 4; k++)
            corners[k] = (float)(int)lfv_sample(bytes, entries, 4 * i + k);
        lfv_set_sample(bytes, dst, x0 + i, lfv_clahe_blend(corners, shares[i], row.share));
    }
}

LFV_ROW_FUNCTION(void, equalize, (void *dst, const void *gray, const LFVTask *task, int y),
                 (dst, gray, task, y))
{
    const LFVClahePlan *plan = task->plan;
    const LFVClahePlace row = lfv_clahe_place(&plan->method, 1, y);

    for (int x = 0; x < task->in->w; x += PIECE)
        LFV_FOR_BYTES(task->in->fmt.bytes, equalize_as, dst, gray, plan, row, x,
                      LFV_MIN(PIECE, task->in->w - x));
}

/* For a plane that holds more than plain gray levels. */
static void change_plane(const LFVTask *task, const LFVJob *job, int p, int y, const void *gray,
                         const void *equalized)
{
    const LFVFormat *fmt = &task->in->fmt;
    const int channels = fmt->plane[p].channels, pixel = channels * fmt->bytes;
    const unsigned changed = lfv_channels(fmt, p, fmt->rgb ? LFV_COLOR_PLANES : 1 << LFV_Y);
    uint32_t levels[4 * PIECE];

    for (int x = 0; x < task->in->w; x += PIECE) {
        const int n = LFV_MIN(PIECE, task->in->w - x);

        lfv_read_levels(fmt, levels, lfv_row(job->src, p, y) + x * pixel, n * channels);
        for (int i = 0; i < n; i++)
            for (int c = 0; c < channels; c++)
                levels[i * channels + c] =
                    lfv_clahe_color(levels[i * channels + c], lfv_sample(fmt->bytes, gray, x + i),
                                    lfv_sample(fmt->bytes, equalized, x + i), lfv_max_value(fmt));
        lfv_write_levels(fmt, lfv_row(job->dst, p, y) + x * pixel, levels, n * channels);
    }
    lfv_copy_other_channels(fmt, p, changed, lfv_row(job->dst, p, y), lfv_row(job->src, p, y),
                            task->in->w);
}

static void equalize_rows(LFVTask *task, const void *arg, int index, int count)
{
    const LFVFormat *fmt = &task->in->fmt;
    const LFVJob *job = arg;
    uint16_t buffers[2][LFV_MAX_SIDE];

    for (int y = lfv_slice_start(task->in->h, index, count);
         y < lfv_slice_start(task->in->h, index + 1, count); y++) {
        const void *gray = lfv_gray_samples(fmt, buffers[0], job->src, 0, task->in->w, y);
        void *equalized = lfv_gray_target(fmt, buffers[1], job->dst, y);

        equalize(equalized, gray, task, y);
        for (int p = 0; equalized == buffers[1] && p < (fmt->rgb ? LFV_MIN(fmt->nb_planes, 3) : 1);
             p++)
            change_plane(task, job, p, y, gray, equalized);
    }
}

static void run_clahe(LFVTask *task, const LFVJob *job)
{
    const LFVFormat *fmt = &task->in->fmt;

    lfv_task_slices(task, make_tables, job->src);
    lfv_task_slices(task, equalize_rows, job);
    lfv_copy_other_planes(fmt, job->dst, job->src, fmt->rgb ? LFV_COLOR_PLANES : 1 << LFV_Y);
}

#define OFFSET(field) offsetof(LFVClaheParams, field)
const LFVOp lfv_op_clahe = {
    .name = "clahe",
    .options = LFV_OPTION_TABLE(LFV_CLAHE_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVClaheParams),
    .plan_size = sizeof(LFVClahePlan),
    .plan = plan_clahe,
    .prepare = prepare_clahe,
    .run = run_clahe,
};
