/*
 * Copies a rectangle of a picture.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <assert.h>
#include <errno.h>

#include "crop.h"

static int plan_crop(LFVTask *task, const void *arg)
{
    const LFVCropParams *par = arg;
    const LFVSpec *in = task->in;
    LFVSpec *out = task->out;

    out->w = par->w ? par->w : in->w;
    out->h = par->h ? par->h : in->h;
    if (out->w > in->w || out->h > in->h)
        return lfv_fail(&task->error, EINVAL,
                        "w, h: a crop of %dx%d does not fit the %dx%d picture", out->w, out->h,
                        in->w, in->h);
    return 0;
}

LFVImage lfv_crop_source(const LFVTask *task, const LFVJob *job)
{
    const LFVCropOrigin at = job->data ? *(const LFVCropOrigin *)job->data : (LFVCropOrigin){ 0 };
    const LFVSpec *out = task->out;

    assert(at.x >= 0 && at.x + out->w <= task->in->w && at.y >= 0 && at.y + out->h <= task->in->h);
    return lfv_image_crop(&out->fmt, job->src, at.x, at.y, out->w, out->h);
}

static void run_crop(LFVTask *task, const LFVJob *job)
{
    LFVImage src = lfv_crop_source(task, job);

    lfv_task_copy(task, job->dst, &src);
}

#define OFFSET(field) offsetof(LFVCropParams, field)
const LFVOp lfv_op_crop = {
    .name = "crop",
    .options = LFV_OPTION_TABLE(LFV_CROP_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVCropParams),
    .takes_float = 1,
    .plan = plan_crop,
    .run = run_crop,
};
