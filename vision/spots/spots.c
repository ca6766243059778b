/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds spots in C: the peaks of the band-pass, their centres of mass, and the choice among them.
 */

#include <assert.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "spots.h"
#include "vision/base/parse.h"
#include "vision/convolve/taps.h"
#include "vision/threshold/output.h"

/* The Gaussian ends at 4 sigma. Its centre takes up the rounding, so that a flat picture gives 0.
 */
static void plan_taps(LFVSpotMethod *m, double sigma)
{
    LFVRealTaps taps;

    lfv_gaussian_taps(&taps, sigma, (int)(4 * sigma + 0.5));
    m->blur_radius = taps.anchor;
    m->tap[0] = 1 << LFV_TAP_BITS;
    for (int i = 1; i <= taps.anchor; i++) {
        m->tap[i] = (uint32_t)lrint(ldexp(taps.tap[taps.anchor + i], LFV_TAP_BITS));
        m->tap[0] -= 2 * m->tap[i];
    }
}

static void plan_method(LFVSpotMethod *m, const LFVSpotsParams *par, const LFVRoi *roi,
                        int max_value)
{
    const double separation = par->separation > 0 ? fmax(par->separation, 1) : par->diameter + 1;
    const int pixels = par->diameter * par->diameter;
    /* The largest square of whole pixels that fits in a circle of the separation. */
    const int peak_radius = LFV_MAX(((int)(separation * M_SQRT2) - 1) / 2, 1);

    *m = (LFVSpotMethod){
        .x = roi->x,
        .y = roi->y,
        .w = roi->w,
        .h = roi->h,
        .radius = par->diameter / 2,
        .flip = par->selection.invert ? max_value : 0,
        .per_pixel = ((1ull << 40) + pixels / 2) / pixels,
        .peak_radius = peak_radius,
        .across = LFV_DIV_UP(roi->w, peak_radius + 1),
        .down = LFV_DIV_UP(roi->h, peak_radius + 1),
        .drops_at_edge = par->edge == LFV_EDGE_DROP,
        .separation = (int32_t)lrint(ldexp(separation, LFV_PLACE_BITS)),
    };
    plan_taps(m, par->sigma);
}

/* The gain is the levels in a unit of the options. */
static void set_limits(LFVSpotsPlan *plan, double gain)
{
    const double peak = fmax(ceil(ldexp(plan->threshold * gain, LFV_WEIGHT_BITS)), 1);

    plan->method.min_peak = (uint32_t)LFV_MIN(peak, INT32_MAX);
    plan->method.min_mass = (uint32_t)LFV_CLIP(ceil(plan->min_mass * gain), 1, INT32_MAX);
}

static int fit_scale(LFVTask *task, LFVFit *fit, const LFVValueRange *range)
{
    LFVSpotsPlan *plan = task->plan;

    fit->scale = lfv_scale_between(range->lowest, range->highest);
    fit->mass_unit = 1 / fit->scale.gain;
    fit->threshold = plan->threshold;
    set_limits(plan, fit->scale.gain);
    return lfv_check_is_complete(task, range, "the band-pass");
}

static int parse_threshold(LFVTask *task, double *threshold, const char *text)
{
    const LFVFormat *fmt = &task->in->fmt;
    int ret;

    *threshold = NAN;
    if (!text || lfv_threshold_method(text) == LFV_THRESHOLD_NOISE)
        return 0;
    if ((ret = lfv_parse_list("threshold", text, threshold, 1, &task->error)) < 0)
        return ret;
    if (*threshold < 0)
        return lfv_fail(&task->error, EINVAL, "threshold: %g is below 0", *threshold);
    if (*threshold > lfv_max_value(fmt) && !fmt->stands_for_float)
        return lfv_fail(&task->error, EINVAL,
                        "threshold: %g is not a level of this %d-bit format; it must be up to %d",
                        *threshold, fmt->depth, lfv_max_value(fmt));
    return 0;
}

static int plan_spots(LFVTask *task, const void *arg)
{
    const LFVSpotsParams *par = arg;
    const int max_value = lfv_max_value(&task->in->fmt);
    LFVSelectionParams region = par->selection;
    LFVSpotsPlan *plan = task->plan;
    int ret;

    if (par->diameter % 2 == 0)
        return lfv_fail(&task->error, EINVAL, "diameter: %d is not odd; try %d", par->diameter,
                        par->diameter + 1);
    /* A square of this side blurs as much, and nothing would be left of a spot. */
    if (par->sigma * sqrt(12) >= par->diameter + 1)
        return lfv_fail(&task->error, EINVAL,
                        "sigma: %g blurs away spots of diameter %d; lower it, or raise diameter",
                        par->sigma, par->diameter);
    lfv_output_plan(task, &plan->sel, region.output);
    region.threshold = NULL;
    if ((ret = parse_threshold(task, &plan->threshold, par->selection.threshold)) < 0 ||
        (ret = lfv_selection_plan(task, &plan->sel, &region)) < 0)
        return ret;
    plan_method(&plan->method, par, &plan->sel.roi, max_value);
    plan->min_mass = par->min_mass;
    set_limits(plan, 1);
    if (isnan(plan->threshold))
        lfv_spot_noise_plan(task, region.snr);
    plan->max_spots = LFV_MIN(par->max_spots ? par->max_spots : LFV_MAX_BLOBS,
                              plan->method.across * plan->method.down);
    lfv_list_plan(task, &plan->result, &plan->sel.roi, plan->max_spots);
    plan->result.must_be_whole = !par->max_spots;
    return 0;
}

static int prepare_spots(LFVTask *task)
{
    LFVSpotsPlan *plan = task->plan;
    const int cells = plan->method.across * plan->method.down;

    lfv_selection_prepare(task, &plan->sel);
    lfv_bandpass_prepare(task);
    plan->masses = lfv_task_alloc(task, cells, sizeof(*plan->masses));
    for (int i = 0; i < 2; i++)
        plan->left[i] = lfv_task_alloc(task, cells, sizeof(*plan->masses));
    plan->places = lfv_task_alloc(task, cells, sizeof(*plan->places));
    plan->keys = lfv_task_alloc(task, cells, sizeof(*plan->keys));
    if (task->nb_outputs)
        plan->kept = lfv_bitmap_alloc(task);
    return 0;
}

static uint32_t pixel_at(const LFVSpotsPlan *plan, int x, int y)
{
    const LFVSpotMethod *m = &plan->method;

    return x >= 0 && x < m->w && y >= 0 && y < m->h ? plan->weights[y * m->w + x] : LFV_NO_WEIGHT;
}

/* The index of the greatest pixel in a square, or -1 if it is too low for a peak. */
LFV_ROW_FUNCTION(int, greatest_in, (const LFVSpotsPlan *plan, int left, int top, int side),
                 (plan, left, top, side))
{
    const int w = plan->method.w, x0 = LFV_MAX(left, 0), x1 = LFV_MIN(left + side, w);
    const int y1 = LFV_MIN(top + side, plan->method.h);
    uint32_t most = plan->method.min_peak - 1;
    int at = -1;

    for (int y = LFV_MAX(top, 0); y < y1; y++) {
        uint32_t in_row = 0;

        for (int x = x0; x < x1; x++)
            in_row = LFV_MAX(in_row, lfv_weight_of(plan->weights[y * w + x]));
        at = in_row > most ? y * w + x0 : at;
        most = LFV_MAX(most, in_row);
    }
    while (at >= 0 && plan->weights[at] != most)
        at++;
    return at;
}

static LFVDiskSums sum_disk(const LFVSpotsPlan *plan, LFVSpotPlace place)
{
    const int r = plan->method.radius;
    LFVDiskSums sums = { 0 };

    for (int dy = -r; dy <= r; dy++) {
        for (int dx = -r; dx <= r; dx++) {
            const uint32_t pixel =
                dx * dx + dy * dy <= r * r ? pixel_at(plan, place.x + dx, place.y + dy) : 0;
            const int64_t weight = lfv_weight_of(pixel);

            sums.mass += weight;
            sums.by_x += weight * dx;
            sums.by_y += weight * dy;
            sums.is_cut |= pixel == LFV_NO_WEIGHT;
        }
    }
    return sums;
}

/* Returns its mass, or 0 if the cell has none. */
static uint32_t find_spot(const LFVSpotsPlan *plan, LFVSpotPlace *place, int cell)
{
    const LFVSpotMethod *m = &plan->method;
    const int r = m->peak_radius;
    const int peak =
        greatest_in(plan, cell % m->across * (r + 1), cell / m->across * (r + 1), r + 1);
    LFVDiskSums sums;
    int moves = 0;

    *place = (LFVSpotPlace){ (int16_t)(peak % m->w), (int16_t)(peak / m->w) };
    if (peak < 0 || greatest_in(plan, place->x - r, place->y - r, 2 * r + 1) != peak)
        return 0;
    do {
        sums = sum_disk(plan, *place);
        assert(sums.mass > 0);
    } while (lfv_spot_move(place, sums, moves++));
    return lfv_spot_mass(m, sums);
}

static void find_slice(LFVTask *task, const void *arg, int index, int count)
{
    const LFVSpotsPlan *plan = task->plan;
    const int cells = plan->method.across * plan->method.down;
    const int end = lfv_slice_start(cells, index + 1, count);

    for (int cell = lfv_slice_start(cells, index, count); cell < end; cell++)
        plan->masses[cell] = find_spot(plan, &plan->places[cell], cell);
}

static int gives_way(const LFVSpotsPlan *plan, const uint32_t *rivals, int cell)
{
    const LFVSpotMethod *m = &plan->method;
    const LFVCells near = lfv_cells_around(m, plan->places[cell]);
    const uint64_t rank = lfv_spot_rank(plan->masses[cell], cell);

    for (int y = near.y0; y < near.y1; y++)
        for (int other = y * m->across + near.x0; other < y * m->across + near.x1; other++)
            if (lfv_spot_rank(rivals[other], other) > rank &&
                lfv_spots_are_close(m, plan->places[cell], plan->places[other]))
                return 1;
    return 0;
}

/* Leaves the rank of each spot that is left in plan->keys, and returns their number. */
static int separate_spots(const LFVSpotsPlan *plan)
{
    const int cells = plan->method.across * plan->method.down;
    const uint32_t *rivals = plan->masses;
    int count = 0;

    for (int round = 0; round < LFV_SEPARATION_ROUNDS; round++) {
        uint32_t *left = plan->left[round % 2];

        for (int cell = 0; cell < cells; cell++)
            left[cell] =
                plan->masses[cell] && !gives_way(plan, rivals, cell) ? plan->masses[cell] : 0;
        rivals = left;
    }
    for (int cell = 0; cell < cells; cell++)
        if (rivals[cell])
            plan->keys[count++] = lfv_spot_rank(rivals[cell], cell);
    return count;
}

static LFVObject measure_spot(const LFVSpotsPlan *plan, uint32_t centre)
{
    const LFVSpotMethod *m = &plan->method;
    const int r = m->radius, left = (int)(centre & 0xFFFF) - r, top = (int)(centre >> 16) - r;
    LFVObject o = { .id = centre, .x1 = 2 * r, .y1 = 2 * r };

    for (int y = 0; y <= 2 * r; y++) {
        for (int x = 0; x <= 2 * r; x++) {
            const uint64_t weight = lfv_weight_of(pixel_at(plan, left + x, top + y));

            if (!weight || (x - r) * (x - r) + (y - r) * (y - r) > r * r)
                continue;
            lfv_object_add_pixel(&o, x, y, weight);
            o.area++;
            if (plan->kept.words)
                lfv_bitmap_set(&plan->kept, m->x + left + x, m->x + left + x + 1, m->y + top + y);
        }
    }
    return o;
}

static LFVWide rescale(LFVWide sum, uint64_t to, uint64_t from)
{
    const LFVWide scaled = sum * to + from / 2;

    /* Most fit in a word, whose division is far quicker. */
    return scaled >> 64 ? scaled / from : (uint64_t)scaled / from;
}

void lfv_spots_finish(LFVTask *task, int count, int64_t candidates)
{
    LFVSpotsPlan *plan = task->plan;
    const LFVSpotMethod *m = &plan->method;

    plan->result.threshold = plan->samples ? ldexp(m->min_peak, -LFV_WEIGHT_BITS) : plan->threshold;
    plan->result.nb_objects = count;
    plan->result.left_out = candidates - count;
    lfv_objects_finish(plan->result.objects, count);
    for (int i = 0; i < count; i++) {
        LFVObject *o = &plan->result.objects[i];
        const uint64_t fine = o->mass, mass = lfv_mass_in_levels(fine);

        /* The mass is told in levels, and the other sums keep their ratios to it. */
        o->mass = mass;
        o->m10 = (uint64_t)rescale(o->m10, mass, fine);
        o->m01 = (uint64_t)rescale(o->m01, mass, fine);
        o->m20 = rescale(o->m20, mass, fine);
        o->m11 = rescale(o->m11, mass, fine);
        o->m02 = rescale(o->m02, mass, fine);
        lfv_object_move(o, m->x + (int)(o->id & 0xFFFF) - m->radius,
                        m->y + (int)(o->id >> 16) - m->radius);
        o->id = i;
        o->region = lfv_roi_region_at(&plan->sel.roi, o->x, o->y);
    }
}

static void run_spots(LFVTask *task, const LFVJob *job)
{
    LFVSpotsPlan *plan = task->plan;
    uint64_t *kept = plan->keys;
    int candidates, count;

    lfv_bandpass(task, job->src);
    if (plan->samples)
        plan->method.min_peak = lfv_spot_noise_measure(task, job->src);
    lfv_task_slices(task, find_slice, NULL);
    candidates = separate_spots(plan);
    count = LFV_MIN(candidates, plan->max_spots);
    if (count < candidates)
        qsort(kept, candidates, sizeof(*kept), lfv_ascending);
    kept += candidates - count;
    for (int i = 0; i < count; i++)
        kept[i] = lfv_spot_centre(plan->places[~(uint32_t)kept[i]]);
    qsort(kept, count, sizeof(*kept), lfv_ascending);
    if (plan->kept.words)
        memset(plan->kept.words, 0, plan->kept.size);
    for (int i = 0; i < count; i++)
        plan->result.objects[i] = measure_spot(plan, (uint32_t)kept[i]);
    lfv_output_write(task, &plan->sel, job, (LFVThreshold){ 0 }, &plan->kept);
    lfv_spots_finish(task, count, candidates);
}

#define OFFSET(field) offsetof(LFVSpotsParams, field)
const LFVOp lfv_op_spots = {
    .name = "spots",
    .options = LFV_OPTION_TABLE(LFV_SPOTS_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVSpotsParams),
    .plan_size = sizeof(LFVSpotsPlan),
    .for_floats = LFV_FOR_FLOATS(spots, .fit_scale = fit_scale),
    .plan = plan_spots,
    .prepare = prepare_spots,
    .run = run_spots,
};
