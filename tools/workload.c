/*
 * A chain of operations on a device.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "vision/base/result.h"
#include "random.h"
#include "workload.h"

#define CU(function, ...) LFV_CU(&work->device->driver, &work->error, function, __VA_ARGS__)

static int squared_distance(int x, int y, int spacing_x, int spacing_y)
{
    const int dx = x % spacing_x - spacing_x / 2, dy = y % spacing_y - spacing_y / 2;

    return dx * dx + dy * dy;
}

static double knot(int x, int y, int spacing)
{
    uint64_t place = ((uint64_t)x * 7919 + y) * 64 + spacing;

    return lfv_random_real(&place);
}

double lfv_texture(double x, double y)
{
    double sum = 0;

    for (int spacing = 3; spacing <= 48; spacing *= 4) {
        const double u = x / spacing - floor(x / spacing), v = y / spacing - floor(y / spacing);
        const int left = (int)floor(x / spacing), top = (int)floor(y / spacing);

        sum += (1 - v) * ((1 - u) * knot(left, top, spacing) + u * knot(left + 1, top, spacing)) +
               v * ((1 - u) * knot(left, top + 1, spacing) + u * knot(left + 1, top + 1, spacing));
    }
    return sum / 3;
}

/* Its number, or 0. */
static uint32_t nucleus_at(int x, int y)
{
    const double first = hypot(x % 64 - 21.3, y % 64 - 20.6),
                 second = hypot(x % 64 - 40.4, y % 64 - 31.2);

    return fmin(first, second) < 13 ? 2 * (y / 64 * 64 + x / 64) + 1 + (second < first) : 0;
}

static uint32_t level_at(const LFVWorkload *work, int x, int y, uint64_t *seed)
{
    int max_value = lfv_max_value(&work->setup.in->fmt);
    union {
        float real;
        uint32_t bits;
    } noise;

    if (work->content == LFV_CONTENT_DISKS)
        return squared_distance(x, y, 96, 96) < 20 * 20 ? max_value : 0;
    if (work->content == LFV_CONTENT_LARGE_DISKS)
        return squared_distance(x, y, 128, 128) < 40 * 40 ? max_value : 0;
    if (work->content == LFV_CONTENT_TEXTURE)
        return (uint32_t)(lfv_texture(x, y) * (max_value - 3)) + (lfv_random(seed) & 3);
    if (work->content == LFV_CONTENT_NUCLEI)
        return nucleus_at(x, y) ? max_value : 0;
    if (work->content == LFV_CONTENT_LABELS)
        return nucleus_at(x, y) & max_value;
    if (work->content == LFV_CONTENT_SPOTS)
        return (uint32_t)(0.5 * max_value * exp(squared_distance(x, y, 28, 29) / -8.0)) +
               (lfv_random(seed) & 3);
    if (work->content != LFV_CONTENT_NOISE)
        return work->content == LFV_CONTENT_WHITE || (x + y) % 2 ? max_value : 0;
    if (max_value)
        return lfv_random(seed) & max_value;
    noise.real = (float)lfv_random_real(seed);
    return noise.bits;
}

static LFVImage image_at(const LFVPool *pool, uint8_t *base)
{
    LFVImage image;

    lfv_image_layout(&image, &pool->spec.fmt, pool->spec.w, pool->spec.h, base);
    return image;
}

LFVImage lfv_workload_frame(const LFVWorkload *work, int pool, int index)
{
    const LFVPool *from = &work->pool[pool];

    return image_at(
        from, (uint8_t *)(uintptr_t)(from->device + index % work->nb_frames * from->frame_size));
}

static void paint(const LFVWorkload *work, int pool)
{
    const LFVFormat *fmt = &work->setup.in->fmt;
    LFVImage image = image_at(&work->pool[pool], work->pool[pool].host);
    uint32_t levels[4 * LFV_MAX_SIDE];
    uint64_t seed = 1 + pool;

    for (int p = 0; p < fmt->nb_planes; p++) {
        LFVExtent e = lfv_extent(fmt, p, image.w, image.h);
        int channels = fmt->plane[p].channels;

        for (int y = 0; y < e.h; y++) {
            for (int x = 0; x < e.w; x++)
                for (int c = 0; c < channels; c++)
                    levels[x * channels + c] = level_at(work, x, y, &seed);
            lfv_write_levels(fmt, lfv_row(&image, p, y), levels, e.samples);
        }
    }
}

static void add_pools(LFVWorkload *work, const LFVSpec *specs, int count)
{
    for (const LFVSpec *spec = specs; spec < specs + count; spec++) {
        LFVImage image;

        work->pool[work->nb_pools++] =
            (LFVPool){ .spec = *spec,
                       .frame_size = lfv_image_layout(&image, &spec->fmt, spec->w, spec->h, NULL) };
    }
}

static LFVSetup setup_of(const LFVWorkload *work, int stage)
{
    LFVSetup setup = work->setup;

    for (int i = 0; i < LFV_MAX_INPUTS; i++)
        setup.in[i] = stage ? work->task[stage - 1]->out[i] : work->setup.in[0];
    return setup;
}

static int create_tasks(LFVWorkload *work)
{
    size_t before = 0, after = 0, total;
    int ret = LFV_CU_EXTRA(&work->device->driver, &work->error, cuMemGetInfo, &before, &total);

    for (int i = 0; ret >= 0 && i < LFV_MAX_STAGES && work->stage[i].op; i++) {
        LFVSetup setup = setup_of(work, i);

        ret = lfv_cuda_task_create(&work->task[i], work->device, work->stage[i].op,
                                   work->stage[i].params, &setup, &work->error);
        if (ret < 0)
            return ret;
        add_pools(work, setup.in, i ? 0 : work->task[i]->nb_inputs);
        add_pools(work, work->task[i]->out, work->task[i]->nb_outputs);
        work->nb_stages++;
    }
    if (ret >= 0)
        ret = LFV_CU_EXTRA(&work->device->driver, &work->error, cuMemGetInfo, &after, &total);
    work->task_memory = before > after ? before - after : 0;
    return ret;
}

static int allocate_pools(LFVWorkload *work)
{
    size_t size = 0;
    int ret;

    work->nb_frames = (int)LFV_CLIP(work->bytes / work->pool->frame_size, 2, 1024);
    for (LFVPool *pool = work->pool; pool < work->pool + work->nb_pools; pool++) {
        if (!(pool->host = calloc(1, pool->frame_size)))
            return lfv_fail(&work->error, ENOMEM, "Out of memory");
        pool->device = size;
        size += pool->frame_size * work->nb_frames;
    }
    if ((ret = CU(cuMemAlloc, &work->memory, size)) < 0)
        return ret;
    for (int i = 0; i < work->nb_pools; i++)
        work->pool[i].device += work->memory;
    return CU(cuMemsetD8Async, work->memory, 0, size, work->device->stream);
}

static int fill_pool(LFVWorkload *work, int index)
{
    const LFVPool *pool = &work->pool[index];
    CUstream stream = work->device->stream;
    int ret;

    paint(work, index);
    ret = CU(cuMemcpyHtoDAsync, pool->device, pool->host, pool->frame_size, stream);
    for (int i = 1; ret >= 0 && i < work->nb_frames; i++)
        ret = CU(cuMemcpyDtoDAsync, pool->device + i * pool->frame_size, pool->device,
                 pool->frame_size, stream);
    return ret;
}

int lfv_workload_open(LFVWorkload *work)
{
    int ret;

    if ((ret = create_tasks(work)) < 0 || (ret = CU(cuEventCreate, &work->event[0], 0)) < 0 ||
        (ret = CU(cuEventCreate, &work->event[1], 0)) < 0 || (ret = allocate_pools(work)) < 0)
        return ret;
    for (int i = 0; ret >= 0 && i < work->task[0]->nb_inputs; i++)
        ret = fill_pool(work, i);
    return ret < 0 ? ret : CU(cuStreamSynchronize, work->device->stream);
}

void lfv_workload_close(LFVWorkload *work)
{
    for (int i = 0; i < work->nb_stages; i++)
        lfv_task_free(&work->task[i]);
    for (int i = 0; i < 2; i++)
        if (work->event[i])
            work->device->driver.cu->cuEventDestroy(work->event[i]);
    if (work->memory)
        work->device->driver.cu->cuMemFree(work->memory);
    for (int i = 0; i < work->nb_pools; i++)
        free(work->pool[i].host);
}

/* On the device, or on the host if frame is negative. */
static LFVImage image_of(const LFVWorkload *work, int pool, int frame)
{
    return frame < 0 ? image_at(&work->pool[pool], work->pool[pool].host)
                     : lfv_workload_frame(work, pool, frame);
}

static LFVJob job_of(const LFVWorkload *work, int stage, int frame, int *first_output)
{
    int source = 0, output = work->task[0]->nb_inputs;
    LFVJob job = { .data = work->stage[stage].data };

    for (int i = 0; i < stage; i++) {
        source = output;
        output += work->task[i]->nb_outputs;
    }
    for (int i = 0; i < work->task[stage]->nb_inputs; i++)
        job.src[i] = image_of(work, source + i, frame);
    for (int i = 0; i < work->task[stage]->nb_outputs; i++)
        job.dst[i] = image_of(work, output + i, frame);
    *first_output = output;
    return job;
}

static int reals_equal(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static int features_equal(const LFVFeatures *a, const LFVFeatures *b)
{
    return reals_equal(a->perimeter, b->perimeter) && reals_equal(a->hull_area, b->hull_area) &&
           reals_equal(a->skew, b->skew) && reals_equal(a->mean, b->mean) && a->min == b->min &&
           a->max == b->max && a->outline_length == b->outline_length &&
           (!a->outline ||
            !memcmp(a->outline, b->outline, a->outline_length * sizeof(*a->outline)));
}

static int objects_equal(const LFVObject *a, const LFVObject *b)
{
    return a->id == b->id && a->x1 == b->x1 && a->y1 == b->y1 && a->x2 == b->x2 && a->y2 == b->y2 &&
           a->area == b->area && a->mass == b->mass && a->m10 == b->m10 && a->m01 == b->m01 &&
           a->m20 == b->m20 && a->m11 == b->m11 && a->m02 == b->m02 && a->x == b->x &&
           a->y == b->y && a->angle == b->angle && a->major == b->major && a->minor == b->minor &&
           a->score == b->score && a->merged == b->merged && a->region == b->region &&
           a->peak_x == b->peak_x && a->peak_y == b->peak_y &&
           features_equal(lfv_object_features(a), lfv_object_features(b));
}

int lfv_results_equal(const LFVResult *a, const LFVResult *b)
{
    int same = a->threshold == b->threshold && a->nb_objects == b->nb_objects &&
               a->left_out == b->left_out && a->area == b->area && a->nb_runs == b->nb_runs &&
               a->range.lowest == b->range.lowest && a->range.highest == b->range.highest &&
               a->range.has_missing == b->range.has_missing;

    for (int i = 0; same && i < a->nb_objects; i++)
        same = objects_equal(&a->objects[i], &b->objects[i]);
    for (int i = 0; same && i < a->nb_regions; i++)
        same = objects_equal(&a->regions[i], &b->regions[i]);
    if (same && a->row_sums)
        same = !memcmp(a->row_sums, b->row_sums, a->h * sizeof(uint32_t)) &&
               !memcmp(a->column_sums, b->column_sums, a->w * sizeof(uint32_t));
    return same;
}

/* Whether the pool's first frame on the device equals the one on the host; or an error. */
static int frames_equal(LFVWorkload *work, const LFVPool *pool)
{
    uint8_t *got = malloc(pool->frame_size);
    int ret;

    if (!got)
        return lfv_fail(&work->error, ENOMEM, "Out of memory");
    if ((ret = CU(cuStreamSynchronize, work->device->stream)) >= 0 &&
        (ret = CU(cuMemcpyDtoH, got, pool->device, pool->frame_size)) >= 0)
        ret = !memcmp(got, pool->host, pool->frame_size);
    free(got);
    return ret;
}

static int check_stage(LFVWorkload *work, int stage, LFVTask *twin)
{
    LFVTask *task = work->task[stage];
    int pool, same = 1, ret;
    LFVJob here = job_of(work, stage, -1, &pool), there = job_of(work, stage, 0, &pool);

    if ((ret = lfv_task_run(task, &there)) < 0) {
        work->error = task->error;
        return ret;
    }
    lfv_task_run(twin, &here);
    for (int i = 0; i < task->nb_outputs; i++) {
        if ((ret = frames_equal(work, &work->pool[pool + i])) < 0)
            return ret;
        same &= ret;
    }
    if (!same || (task->result && !lfv_results_equal(task->result, twin->result)))
        return lfv_fail(&work->error, EIO, "wrong result from %s", task->op->name);
    return 0;
}

int lfv_workload_check(LFVWorkload *work)
{
    int ret = 0;

    for (int i = 0; ret >= 0 && i < work->nb_stages; i++) {
        LFVSetup setup = setup_of(work, i);
        LFVTask *twin;

        ret =
            lfv_task_create(&twin, work->stage[i].op, work->stage[i].params, &setup, &work->error);
        for (int frame = 0; ret >= 0 && frame <= twin->op->remembers_frames; frame++)
            ret = check_stage(work, i, twin);
        lfv_task_free(&twin);
    }
    return ret;
}

int lfv_workload_queue(void *arg)
{
    LFVWorkload *work = arg;
    const int count = work->task[0]->batch;
    LFVJob jobs[LFV_MAX_BATCH];

    for (int i = 0; i < work->nb_stages; i++) {
        int pool, ret;

        for (int k = 0; k < count; k++)
            jobs[k] = job_of(work, i, work->next + 1 + k, &pool);
        if ((ret = lfv_cuda_task_queue(work->task[i], jobs, count)) < 0) {
            work->error = work->task[i]->error;
            return ret;
        }
    }
    work->next = (work->next + count) % work->nb_frames;
    return 0;
}

int lfv_workload_time(LFVWorkload *work, int (*queue)(void *arg), void *arg, int count,
                      double *time)
{
    int ret = CU(cuEventRecord, work->event[0], work->device->stream);
    float milliseconds = 0;

    for (int i = 0; ret >= 0 && i < count; i++)
        ret = queue(arg);
    if (ret >= 0 && (ret = CU(cuEventRecord, work->event[1], work->device->stream)) >= 0 &&
        (ret = CU(cuEventSynchronize, work->event[1])) >= 0)
        ret = LFV_CU_EXTRA(&work->device->driver, &work->error, cuEventElapsedTime, &milliseconds,
                           work->event[0], work->event[1]);
    *time = 1000.0 * milliseconds / count;
    return ret;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double lfv_quantile(double *times, int count, double fraction)
{
    qsort(times, count, sizeof(*times), ascending);
    return times[LFV_MIN((int)(fraction * count), count - 1)];
}
