/*
 * Gray pictures in memory.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <libavutil/avassert.h>
#include <libavutil/imgutils.h>
#include <libavutil/mem.h>

#include "tools/threads.h"
#include "vision/background/model.h"
#include "vision/morphology/morphology.h"
#include "console.h"
#include "picture.h"

#define QUANTILE_SAMPLES 2048
#define BAND             8 /* rows */
/* FFmpeg's scaler may read past the last pixel. */
#define PADDING 64

Picture *picture_new(int w, int h, int depth)
{
    Picture *p = must(av_mallocz(sizeof(*p)));
    AVFrame *frame = p->frame = must(av_frame_alloc());

    p->spec = (LFVSpec){ lfv_planar_format(depth, 0, 1), w, h };
    frame->format = depth == 8 ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_GRAY16;
    frame->color_range = AVCOL_RANGE_JPEG;
    frame->width = w;
    frame->height = h;
    frame->pts = 0;
    frame->linesize[0] = w * p->spec.fmt.bytes;
    frame->buf[0] = must(av_buffer_allocz((size_t)frame->linesize[0] * h + PADDING));
    frame->data[0] = frame->buf[0]->data;
    p->image = (LFVImage){ { frame->data[0] }, { frame->linesize[0] }, w, h };
    return p;
}

Picture *picture_like(const Picture *model)
{
    return picture_new(model->spec.w, model->spec.h, model->spec.fmt.depth);
}

Picture *picture_of_frame(const AVFrame *frame)
{
    Picture *p =
        picture_new(frame->width, frame->height, frame->format == AV_PIX_FMT_GRAY8 ? 8 : 16);

    av_assert0(frame->format == p->frame->format);
    av_frame_copy(p->frame, frame);
    return p;
}

void picture_free(Picture **picture)
{
    if (*picture)
        av_frame_free(&(*picture)->frame);
    av_freep(picture);
}

void picture_paint(Picture *canvas, Rectangle box, const Picture *from, int level)
{
    for (int y = box.y; y < box.y + box.h; y++)
        for (int at = y * canvas->spec.w + box.x, end = at + box.w; at < end; at++)
            picture_set(canvas, at, from ? picture_level(from, at) : level);
}

static int ascending(const void *a, const void *b)
{
    return FFDIFFSIGN(*(const double *)a, *(const double *)b);
}

double quantile(double *values, int count, double share)
{
    qsort(values, count, sizeof(*values), ascending);
    return count ? values[lrint(share * (count - 1))] : 0;
}

/* Steps of the golden ratio follow no pattern of rows. */
int picture_quantile(const Picture *p, double share)
{
    double levels[QUANTILE_SAMPLES];

    for (uint32_t i = 0; i < QUANTILE_SAMPLES; i++)
        levels[i] = picture_level(p, (int)((uint64_t)(i * 0x9E3779B9u) * picture_area(p) >> 32));
    return (int)quantile(levels, QUANTILE_SAMPLES, share);
}

LFVTask *picture_task(const LFVOp *op, const void *params, const Picture *model)
{
    const LFVSetup setup = { .in = { model->spec, model->spec }, .threads = lfv_all_processors() };
    LFVTask *task;
    LFVError err;

    if (lfv_task_create(&task, op, params, &setup, &err) < 0)
        die(err.text);
    return task;
}

Picture *picture_run(LFVTask *task, const Picture *input, const Picture *second)
{
    Picture *output =
        task->nb_outputs ? picture_new(task->out->w, task->out->h, task->out->fmt.depth) : NULL;
    LFVJob job = { .src = { input->image, (second ? second : input)->image } };

    if (output)
        job.dst[0] = output->image;
    lfv_task_run(task, &job);
    return output;
}

Picture *picture_apply(const LFVOp *op, const void *params, const Picture *input)
{
    LFVTask *task = picture_task(op, params, input);
    Picture *output = picture_run(task, input, NULL);

    lfv_task_free(&task);
    return output;
}

Picture *picture_morphology(const Picture *input, int mode, int side)
{
    LFVMorphParams params;
    char size[16];

    lfv_options_default(lfv_op_morphology.options, &params);
    snprintf(size, sizeof(size), "%d", FFMIN(side | 1, LFV_MAX_MASK));
    params.mode = mode;
    params.size = size;
    return picture_apply(&lfv_op_morphology, &params, input);
}

void in_parallel(LFVSlice *slice, const void *argument)
{
    const LFVThreads threads = lfv_all_processors();

    threads.execute(threads.opaque, slice, NULL, argument, threads.count);
}

typedef struct Statistic {
    Picture *const *pictures;
    int count, kind;
    Picture *result;
} Statistic;

static void find_statistic_of_rows(const Statistic *s, int y, int h)
{
    const LFVSpec spec = { s->result->spec.fmt, s->result->spec.w, h };
    LFVBackgroundModel model;
    LFVError err;

    if (lfv_model_init(&model, s->kind, &spec, s->count, &err) < 0)
        die(err.text);
    for (int i = 0; i < s->count; i++) {
        const LFVImage rows = lfv_image_crop(&spec.fmt, &s->pictures[i]->image, 0, y, spec.w, h);

        lfv_model_add(&model, &spec.fmt, &rows);
    }
    lfv_model_finish(&model);
    for (int i = 0; i < spec.w * h; i++)
        picture_set(s->result, y * spec.w + i, (int)(model.values[i] >> (32 - spec.fmt.depth)));
    lfv_model_free(&model);
}

/* A few rows at a time stay in the cache. */
static void statistic_slice(LFVTask *unused, const void *statistic, int index, int count)
{
    const Statistic *s = statistic;

    for (int y = index * BAND; y < s->result->spec.h; y += count * BAND)
        find_statistic_of_rows(s, y, FFMIN(BAND, s->result->spec.h - y));
}

Picture *picture_statistic(Picture *const *pictures, int count, int statistic)
{
    const Statistic s = { pictures, count, statistic, picture_like(pictures[0]) };

    in_parallel(statistic_slice, &s);
    return s.result;
}
