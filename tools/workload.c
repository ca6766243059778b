/*
 * A chain of operations on a device.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "vision/base/result.h"
#include "random.h"
#include "workload.h"

#define CU(function, ...) LFV_CU(&work->device->driver, &work->error, function, __VA_ARGS__)

static uint32_t level_at(const LFVWorkload *work, int x, int y, uint64_t *seed)
{
    int max_value = lfv_max_value(&work->setup.in->fmt), dx = x % 96 - 48, dy = y % 96 - 48;
    union {
        float real;
        uint32_t bits;
    } noise;

    if (work->content == LFV_CONTENT_DISKS)
        return dx * dx + dy * dy < 400 ? max_value : 0;
    if (work->content != LFV_CONTENT_NOISE)
        return work->content == LFV_CONTENT_WHITE || (x + y) % 2 ? max_value : 0;
    if (max_value)
        return lfv_random(seed) & max_value;
    noise.real = (float)lfv_random_real(seed);
    return noise.bits;
}

static LFVImage host_frame(const LFVWorkload *work, int pool)
{
    LFVImage image;

    lfv_image_layout(&image, &work->setup.in->fmt, work->setup.in->w, work->setup.in->h,
                     work->host + pool * work->frame_size);
    return image;
}

LFVImage lfv_workload_frame(const LFVWorkload *work, int pool, int index)
{
    uintptr_t at = work->memory +
                   ((size_t)pool * work->nb_frames + index % work->nb_frames) * work->frame_size;
    LFVImage image;

    lfv_image_layout(&image, &work->setup.in->fmt, work->setup.in->w, work->setup.in->h,
                     (uint8_t *)at);
    return image;
}

static void paint(const LFVWorkload *work)
{
    const LFVFormat *fmt = &work->setup.in->fmt;
    LFVImage image = host_frame(work, 0);
    uint32_t levels[4 * LFV_MAX_SIDE];
    uint64_t seed = 1;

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

static int create_tasks(LFVWorkload *work)
{
    size_t before = 0, after = 0, total;
    int ret = LFV_CU_EXTRA(&work->device->driver, &work->error, cuMemGetInfo, &before, &total);

    work->nb_pools = 1;
    for (int i = 0; ret >= 0 && i < LFV_MAX_STAGES && work->stage[i].op; i++) {
        ret = lfv_cuda_task_create(&work->task[i], work->device, work->stage[i].op,
                                   work->stage[i].params, &work->setup, &work->error);
        if (ret >= 0)
            work->nb_pools += work->task[work->nb_stages++]->nb_outputs;
    }
    if (ret >= 0)
        ret = LFV_CU_EXTRA(&work->device->driver, &work->error, cuMemGetInfo, &after, &total);
    work->task_memory = before > after ? before - after : 0;
    return ret;
}

int lfv_workload_open(LFVWorkload *work)
{
    CUstream stream = work->device->stream;
    LFVImage image;
    size_t size =
        lfv_image_layout(&image, &work->setup.in->fmt, work->setup.in->w, work->setup.in->h, NULL);
    int ret = create_tasks(work);

    if (ret < 0)
        return ret;
    work->frame_size = size;
    work->nb_frames = (int)LFV_CLIP(work->bytes / size, 2, 1024);
    work->host = calloc(work->nb_pools + 1, size);
    if (!work->host)
        return lfv_fail(&work->error, ENOMEM, "Out of memory");
    paint(work);
    if ((ret = CU(cuEventCreate, &work->event[0], 0)) < 0 ||
        (ret = CU(cuEventCreate, &work->event[1], 0)) < 0 ||
        (ret = CU(cuMemAlloc, &work->memory, size * work->nb_frames * work->nb_pools)) < 0 ||
        (ret = CU(cuMemsetD8Async, work->memory, 0, size * work->nb_frames * work->nb_pools,
                  stream)) < 0)
        return ret;
    ret = CU(cuMemcpyHtoDAsync, work->memory, work->host, size, stream);
    for (int i = 1; ret >= 0 && i < work->nb_frames; i++)
        ret = CU(cuMemcpyDtoDAsync, work->memory + i * size, work->memory, size, stream);
    return ret < 0 ? ret : CU(cuStreamSynchronize, stream);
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
    free(work->host);
}

/* The job of a stage, on the device, or on the host if frame is negative. */
static LFVJob job_of(const LFVWorkload *work, int stage, int frame, int *first_output)
{
    int source = 0, output = 1;
    LFVJob job = { 0 };

    for (int i = 0; i < stage; i++) {
        source = output;
        output += work->task[i]->nb_outputs;
    }
    job.src[0] = frame < 0 ? host_frame(work, source) : lfv_workload_frame(work, source, frame);
    for (int i = 0; i < work->task[stage]->nb_outputs; i++)
        job.dst[i] =
            frame < 0 ? host_frame(work, output + i) : lfv_workload_frame(work, output + i, frame);
    *first_output = output;
    return job;
}

static int objects_equal(const LFVObject *a, const LFVObject *b)
{
    return a->id == b->id && a->x1 == b->x1 && a->y1 == b->y1 && a->x2 == b->x2 && a->y2 == b->y2 &&
           a->area == b->area && a->mass == b->mass && a->m10 == b->m10 && a->m01 == b->m01 &&
           a->m20 == b->m20 && a->m11 == b->m11 && a->m02 == b->m02 && a->x == b->x &&
           a->y == b->y && a->angle == b->angle && a->major == b->major && a->minor == b->minor;
}

int lfv_results_equal(const LFVResult *a, const LFVResult *b)
{
    int same = a->threshold == b->threshold && a->nb_objects == b->nb_objects &&
               a->left_out == b->left_out && a->area == b->area && a->peak_x == b->peak_x &&
               a->peak_y == b->peak_y;

    for (int i = 0; same && i < a->nb_objects; i++)
        same = objects_equal(&a->objects[i], &b->objects[i]);
    if (same && a->row_sums)
        same = !memcmp(a->row_sums, b->row_sums, a->h * sizeof(uint32_t)) &&
               !memcmp(a->column_sums, b->column_sums, a->w * sizeof(uint32_t));
    return same;
}

static int check_stage(LFVWorkload *work, int stage, LFVTask *twin)
{
    LFVTask *task = work->task[stage];
    uint8_t *got = work->host + work->nb_pools * work->frame_size;
    int pool, same = 1, ret;
    LFVJob here = job_of(work, stage, -1, &pool), there = job_of(work, stage, 0, &pool);

    if ((ret = lfv_task_run(task, &there)) < 0) {
        work->error = task->error;
        return ret;
    }
    lfv_task_run(twin, &here);
    for (int i = 0; i < task->nb_outputs; i++) {
        if ((ret = CU(cuStreamSynchronize, work->device->stream)) < 0 ||
            (ret = CU(cuMemcpyDtoH, got, (uintptr_t)there.dst[i].data[0], work->frame_size)) < 0)
            return ret;
        same &= !memcmp(got, work->host + (pool + i) * work->frame_size, work->frame_size);
    }
    if (!same || (task->result && !lfv_results_equal(task->result, twin->result)))
        return lfv_fail(&work->error, EIO, "wrong result from %s", task->op->name);
    return 0;
}

int lfv_workload_check(LFVWorkload *work)
{
    int ret = 0;

    for (int i = 0; ret >= 0 && i < work->nb_stages; i++) {
        LFVTask *twin;

        ret = lfv_task_create(&twin, work->stage[i].op, work->stage[i].params, &work->setup,
                              &work->error);
        if (ret >= 0)
            ret = check_stage(work, i, twin);
        lfv_task_free(&twin);
    }
    return ret;
}

int lfv_workload_queue(void *arg)
{
    LFVWorkload *work = arg;

    work->next = (work->next + 1) % work->nb_frames;
    for (int i = 0; i < work->nb_stages; i++) {
        int pool, ret;
        LFVJob job = job_of(work, i, work->next, &pool);

        if ((ret = lfv_cuda_task_queue(work->task[i], &job)) < 0) {
            work->error = work->task[i]->error;
            return ret;
        }
    }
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
