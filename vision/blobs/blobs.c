/*
 * blobs: the plan, and in C the choice of the blobs and their sums.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <string.h>

#include "runs.h"
#include "vision/base/gray.h"
#include "vision/threshold/output.h"

#define DROPPED UINT32_MAX

void lfv_list_plan(LFVTask *task, LFVResult *result, const LFVRoi *roi, int most)
{
    *result = (LFVResult){
        .kind = LFV_KIND_BLOBS,
        .w = task->in->w,
        .h = task->in->h,
        .depth = task->in->fmt.depth,
        .roi = roi,
        .has_regions = roi->nb_regions > 0,
        .objects = lfv_task_alloc(task, most, sizeof(LFVObject)),
    };
    task->result = result;
}

/* A pixel must lie between two runs, unless they are of different arenas or objects. */
static int most_runs_in_a_row(const LFVBlobsPlan *plan)
{
    return plan->arenas.nb_layers > 1 || lfv_objects_can_touch(plan)
               ? plan->sel.roi.w
               : LFV_DIV_UP(plan->sel.roi.w, 2);
}

static void plan_features(LFVTask *task, LFVBlobsPlan *plan, const LFVBlobsParams *par)
{
    const int traces = par->shape || par->outline;

    plan->result.features = par->shape * LFV_FEATURE_SHAPE | par->outline * LFV_FEATURE_OUTLINE |
                            par->intensity * LFV_FEATURE_INTENSITY;
    if (plan->result.features)
        plan->features = lfv_task_alloc(task, plan->max_blobs, sizeof(*plan->features));
    if (par->intensity)
        plan->intensities = lfv_task_alloc(task, plan->max_blobs, sizeof(*plan->intensities));
    plan->lists_runs = par->lists_runs;
    if (!traces && !par->lists_runs)
        return;
    plan->max_runs = LFV_MIN(most_runs_in_a_row(plan) * plan->sel.roi.h,
                             traces ? LFV_MAX_TRACED_RUNS : LFV_MAX_LISTED_RUNS);
    plan->listed = lfv_task_alloc(task, plan->max_runs, sizeof(*plan->listed));
    if (traces)
        lfv_tracer_plan(task, &plan->tracer, plan->max_blobs, plan->max_runs, par->shape);
    if (traces && par->labels)
        lfv_tracer_plan_pieces(task, &plan->tracer);
}

static int check_options(LFVTask *task, const LFVBlobsParams *par)
{
    const LFVFormat *fmt = &task->in->fmt;

    if (par->labels && (par->split > 0 || par->fill_holes || par->arenas))
        return lfv_fail(&task->error, EINVAL,
                        "labels cannot be combined with %s, as the labels already say which pixels "
                        "an object has",
                        par->arenas       ? "arenas"
                        : par->fill_holes ? "fill_holes"
                                          : "split");
    if (par->labels && (fmt->rgb || fmt->palette || fmt->stands_for_float))
        return lfv_fail(&task->error, EINVAL,
                        "labels: %s. Save the labels as gray of 8 or 16 bits, without loss",
                        fmt->stands_for_float
                            ? "the picture is float; convert=gray16 keeps whole numbers"
                            : "the picture has colours, and several could have one gray value");
    if (par->split > 0 && par->arenas)
        return lfv_fail(&task->error, EINVAL,
                        "split cannot be combined with arenas. Leave arenas out: each object still "
                        "gets the number of its region");
    if (par->connectivity != 4 && par->connectivity != 8)
        return lfv_fail(&task->error, EINVAL, "connectivity: %d is not 4 or 8", par->connectivity);
    if (par->max_area && par->max_area < par->min_area)
        return lfv_fail(&task->error, EINVAL, "max_area: %d is below min_area, %d", par->max_area,
                        par->min_area);
    if (par->intensity && (task->in[1].w != task->in->w || task->in[1].h != task->in->h))
        return lfv_fail(&task->error, EINVAL,
                        "intensity: the inputs must have one size, but are %dx%d and %dx%d",
                        task->in->w, task->in->h, task->in[1].w, task->in[1].h);
    return 0;
}

static LFVBitmap find_interior(LFVTask *task, const LFVBlobsPlan *plan, int diagonal)
{
    LFVBitmap inside;

    if (plan->arenas.nb_layers)
        return lfv_arenas_interior(task, &plan->arenas, &plan->sel.roi, diagonal);
    inside = lfv_roi_bitmap(task, &plan->sel.roi);
    return lfv_bitmap_interior(task, &inside, diagonal);
}

static int plan_blobs(LFVTask *task, const void *arg)
{
    const LFVBlobsParams *par = arg;
    const LFVSelectionParams every_label = { "0", .roi = par->selection.roi,
                                             .output = par->selection.output };
    LFVBlobsPlan *plan = task->plan;
    int ret = check_options(task, par);

    if (ret < 0)
        return ret;
    plan->reads_labels = par->labels;
    plan->diagonal = par->connectivity == 8;
    plan->min_area = LFV_MAX(par->min_area, 1);
    plan->max_area = par->max_area ? par->max_area : INT32_MAX;
    plan->max_blobs =
        par->max_blobs ? par->max_blobs : LFV_MIN(LFV_MAX_BLOBS, task->in->w * task->in->h);
    if (par->selection.output == LFV_OUTPUT_LABELS) {
        lfv_task_output_numbers(task);
        plan->max_blobs = LFV_MIN(plan->max_blobs, UINT16_MAX);
    } else {
        lfv_output_plan(task, &plan->sel, par->selection.output);
    }
    if ((ret = lfv_selection_plan(task, &plan->sel, par->labels ? &every_label : &par->selection)) <
            0 ||
        (par->split > 0 &&
         (ret = lfv_split_plan(task, &plan->split, par->split, plan->diagonal)) < 0) ||
        (par->arenas && (ret = lfv_arenas_plan(task, &plan->arenas, &plan->sel.roi)) < 0))
        return ret;
    lfv_list_plan(task, &plan->result, &plan->sel.roi, plan->max_blobs);
    plan->result.must_be_whole = !par->max_blobs;
    plan->result.has_arenas = par->arenas;
    plan_features(task, plan, par);
    if (par->edge == LFV_EDGE_DROP)
        plan->interior = find_interior(task, plan, plan->diagonal);
    /* Where pixels that touch at a corner are connected, the background cannot pass between them.
     */
    if (par->fill_holes)
        plan->holes_interior = find_interior(task, plan, !plan->diagonal);
    return 0;
}

static int prepare_blobs(LFVTask *task)
{
    LFVBlobsPlan *plan = task->plan;

    lfv_selection_prepare(task, &plan->sel);
    plan->most_runs = most_runs_in_a_row(plan);
    plan->runs = lfv_task_alloc(task, task->in->h, plan->most_runs * sizeof(LFVRunNode));
    plan->nb_runs = lfv_task_alloc(task, task->in->h, sizeof(int));
    if (task->nb_outputs && !task->writes_numbers)
        plan->kept = lfv_bitmap_alloc(task);
    if (plan->reads_labels)
        plan->first_of_label =
            lfv_task_alloc(task, lfv_max_value(&task->in->fmt) + 1, sizeof(uint32_t));
    if (plan->holes_interior.words)
        plan->open_spans = lfv_task_alloc(task, plan->most_runs, sizeof(*plan->open_spans));
    if (plan->split.distance)
        lfv_split_prepare(task, &plan->split);
    return 0;
}

/* The number of blobs from this area up to the limit. */
static int64_t count_from(const LFVBlobsPlan *plan, uint32_t area)
{
    int64_t count = 0;

    LFV_FOR_EACH_RUN (plan, y, i)
        count += plan->runs[i].parent == i && plan->runs[i].value >= area &&
                 plan->runs[i].value <= plan->max_area;
    return count;
}

static int layer_of(const LFVBlobsPlan *plan, const LFVRunNode *run)
{
    return plan->arenas.nb_layers ? plan->arenas.layers[run->group] : 0;
}

/* As on the GPU, the blobs of the cutoff area in an earlier layer come first. */
static void share_room(int64_t *rooms, const LFVBlobsPlan *plan, uint32_t cutoff, int64_t room)
{
    memset(rooms, 0, LFV_MAX_LAYERS * sizeof(*rooms));
    LFV_FOR_EACH_RUN (plan, y, i)
        rooms[layer_of(plan, &plan->runs[i])] +=
            plan->runs[i].parent == i && plan->runs[i].value == cutoff;
    for (int layer = 0; layer < LFV_MAX_LAYERS; layer++) {
        rooms[layer] = LFV_MIN(rooms[layer], room);
        room -= rooms[layer];
    }
}

/* Gives each root its place in the result. Those of the cutoff area share what room is left. */
static int select_blobs(LFVBlobsPlan *plan, int64_t candidates, uint32_t largest)
{
    uint32_t cutoff = plan->min_area;
    int64_t rooms[LFV_MAX_LAYERS];
    int count = 0;

    for (int layer = 0; layer < LFV_MAX_LAYERS; layer++)
        rooms[layer] = plan->max_blobs;
    if (candidates > plan->max_blobs) {
        while (cutoff < largest) {
            uint32_t middle = cutoff + (largest - cutoff + 1) / 2;

            if (count_from(plan, middle) >= plan->max_blobs)
                cutoff = middle;
            else
                largest = middle - 1;
        }
        share_room(rooms, plan, cutoff, plan->max_blobs - count_from(plan, cutoff + 1));
    }
    LFV_FOR_EACH_RUN (plan, y, i) {
        LFVRunNode *run = &plan->runs[i];
        uint32_t area = run->value;

        if (run->parent != i)
            continue;
        run->value = DROPPED;
        if (area > plan->max_area || area < cutoff ||
            (area == cutoff && rooms[layer_of(plan, run)]-- <= 0))
            continue;
        run->value = count;
        plan->result.objects[count++] = (LFVObject){
            .id = plan->reads_labels ? run->group : run->x0, .x1 = run->x0, .y1 = y, .area = area
        };
    }
    return count;
}

static void add_run(LFVTask *task, const LFVImage *src, LFVObject *o, const LFVRunNode *run, int y)
{
    uint32_t *gray = ((LFVBlobsPlan *)task->plan)->sel.lines;
    const LFVThreshold threshold = lfv_runs_threshold(task, run->group);
    uint64_t mass = 0, m10 = 0;
    LFVWide m20 = 0;

    if (threshold.gain)
        lfv_read_gray(&task->in->fmt, gray + run->x0, src, run->x0, y, run->x1 - run->x0);
    for (uint64_t x = run->x0; x < run->x1; x++) {
        uint64_t weight = threshold.gain ? lfv_weight_in_blob(threshold, gray[x]) : 1;

        mass += weight;
        m10 += weight * x;
        m20 += (uint64_t)(weight * x * x);
    }
    o->mass += mass;
    o->m10 += m10;
    o->m01 += mass * y;
    o->m20 += m20;
    o->m11 += (LFVWide)m10 * y;
    o->m02 += (LFVWide)mass * y * y;
    o->x1 = LFV_MIN(o->x1, run->x0);
    o->x2 = LFV_MAX(o->x2, run->x1 - 1);
    o->y2 = y;
}

static void add_intensity(LFVTask *task, const LFVImage *second, LFVIntensity *intensity,
                          const LFVRunNode *run, int y)
{
    uint32_t *gray = ((LFVBlobsPlan *)task->plan)->sel.lines;

    lfv_read_gray(&task->in[1].fmt, gray, second, run->x0, y, run->x1 - run->x0);
    for (int i = 0; i < run->x1 - run->x0; i++)
        lfv_intensity_add(intensity, gray[i]);
}

static void write_labels(LFVTask *task, const void *dst, int index, int count)
{
    const LFVBlobsPlan *plan = task->plan;
    const int end = lfv_slice_start(task->in->h, index + 1, count);

    for (int y = lfv_slice_start(task->in->h, index, count); y < end; y++) {
        const LFVRunNode *run = &plan->runs[y * plan->most_runs];
        uint16_t *labels = (uint16_t *)lfv_row(dst, 0, y);

        memset(labels, 0, task->in->w * sizeof(*labels));
        for (int i = 0; i < plan->nb_runs[y]; i++, run++) {
            const uint32_t place = plan->runs[run->parent].value;

            for (int x = run->x0; place != DROPPED && x < run->x1; x++)
                labels[x] = place + 1;
        }
    }
}

/* What the tracer adds is unknown until then. */
static void start_features(const LFVBlobsPlan *plan, int index)
{
    LFVObject *o = &plan->result.objects[index];
    LFVFeatures *features = &plan->features[index];

    *features = *lfv_object_features(o);
    o->features = features;
    if (plan->intensities) {
        features->min = ~plan->intensities[index].not_min;
        features->mean = (double)plan->intensities[index].sum / (double)o->area;
        features->max = plan->intensities[index].max;
    }
}

void lfv_blobs_finish(LFVTask *task, int count, int64_t candidates, int64_t nb_runs,
                      int64_t nb_spared)
{
    LFVBlobsPlan *plan = task->plan;

    plan->result.runs = plan->lists_runs && nb_runs <= LFV_MAX_LISTED_RUNS ? plan->listed : NULL;
    plan->result.nb_runs = plan->result.runs ? (int)nb_runs : 0;
    plan->result.threshold = plan->arenas.nb_layers && plan->sel.method != LFV_THRESHOLD_FIXED
                                 ? lfv_arenas_lowest_threshold(&plan->arenas, &plan->sel.roi)
                                 : plan->sel.threshold;
    plan->result.nb_objects = count;
    plan->result.left_out = candidates - count;
    lfv_objects_finish(plan->result.objects, count);
    for (int i = 0; i < count; i++) {
        LFVObject *o = &plan->result.objects[i];

        /* The centre of a blob may lie outside its arena, but none of its pixels does. */
        o->region = plan->arenas.nb_layers
                        ? lfv_roi_region_at(&plan->sel.roi, (uint16_t)o->id, o->y1)
                        : lfv_roi_region_at(&plan->sel.roi, o->x, o->y);
        if (!plan->reads_labels)
            o->id = i;
        if (plan->features)
            start_features(plan, i);
    }
    if (plan->tracer.points && nb_runs + nb_spared <= plan->max_runs)
        lfv_trace_blobs(&plan->tracer, plan->features, &plan->result, plan->listed, (int)nb_runs);
}

static void run_blobs(LFVTask *task, const LFVJob *job)
{
    LFVBlobsPlan *plan = task->plan;
    LFVRunNode *runs = plan->runs;
    uint32_t largest;
    int64_t candidates, nb_runs = 0;
    int count;

    if (plan->arenas.nb_layers)
        lfv_arenas_find_thresholds(task, &plan->arenas, &plan->sel, job->src);
    else
        lfv_selection_threshold(task, &plan->sel, job->src);
    if (plan->holes_interior.words)
        lfv_runs_find_filled(task, job->src);
    else
        lfv_runs_find(task, job->src);
    if (plan->split.distance)
        lfv_split_runs(task, &plan->split);
    largest = lfv_runs_join(plan, plan->diagonal || plan->split.distance);
    /* No blob of area 0 is kept. */
    if (plan->interior.words)
        lfv_runs_drop_at_edge(plan, &plan->interior);
    candidates = count_from(plan, plan->min_area);
    count = select_blobs(plan, candidates, largest);
    if (plan->kept.words)
        memset(plan->kept.words, 0, plan->kept.size);
    if (plan->intensities)
        memset(plan->intensities, 0, count * sizeof(*plan->intensities));
    LFV_FOR_EACH_RUN (plan, y, i) {
        uint32_t place = runs[runs[i].parent].value;

        if (place == DROPPED)
            continue;
        add_run(task, job->src, &plan->result.objects[place], &runs[i], y);
        if (plan->intensities)
            add_intensity(task, &job->src[1], &plan->intensities[place], &runs[i], y);
        if (plan->kept.words)
            lfv_bitmap_set(&plan->kept, runs[i].x0, runs[i].x1, y);
        if (plan->listed && nb_runs++ < plan->max_runs)
            plan->listed[nb_runs - 1] = (LFVRun){ runs[i].x0, runs[i].x1, y, place };
    }
    if (task->writes_numbers)
        lfv_task_slices(task, write_labels, job->dst);
    else
        lfv_output_write(task, &plan->sel, job, (LFVThreshold){ 0 }, &plan->kept);
    lfv_blobs_finish(task, count, candidates, nb_runs, 0);
}

static int count_inputs(const void *params)
{
    return ((const LFVBlobsParams *)params)->intensity ? 2 : 1;
}

#define OFFSET(field) offsetof(LFVBlobsParams, field)
const LFVOp lfv_op_blobs = {
    .name = "blobs",
    .options = LFV_OPTION_TABLE(LFV_BLOBS_OPTIONS(LFV_OPTION) LFV_CELLS_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVBlobsParams),
    .plan_size = sizeof(LFVBlobsPlan),
    .count_inputs = count_inputs,
    .for_floats = LFV_FOR_FLOATS(blobs, .fit_scale = lfv_selection_fit_scale),
    .plan = plan_blobs,
    .prepare = prepare_blobs,
    .run = run_blobs,
};
