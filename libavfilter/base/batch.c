/*
 * The frames whose jobs are gathered, so that the task gets them at once.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/avassert.h"

#include "filter.h"

int ff_lfv_send_outputs(AVFilterContext *ctx, AVFrame **out, int ret)
{
    for (unsigned i = 0; i < ctx->nb_outputs; i++) {
        if (ret >= 0 && !ff_outlink_get_status(ctx->outputs[i]))
            ret = ff_filter_frame(ctx->outputs[i], out[i]);
        else
            av_frame_free(&out[i]);
    }
    return ret;
}

void ff_lfv_batch_add(AVFilterContext *ctx, AVFrame *in, AVFrame *const *out, const LFVJob *job)
{
    LFVContext *s = ctx->priv;
    LFVBatch *batch = &s->batch;

    av_assert0(batch->count < s->task->batch);
    batch->job[batch->count] = *job;
    batch->in[batch->count] = in;
    memcpy(batch->out[batch->count++], out, sizeof(*batch->out));
}

int ff_lfv_batch_submit(AVFilterContext *ctx)
{
    LFVContext *s = ctx->priv;
    LFVBatch *batch = &s->batch;
    int ret;

    if (!batch->count)
        return 0;
    if (s->filter->deliver)
        return ff_lfv_ring_push(ctx, batch);
    ret = ff_lfv_report(ctx, lfv_task_submit(s->task, batch->job, batch->count), &s->task->error);
    for (int i = 0; i < batch->count; i++) {
        av_frame_free(&batch->in[i]);
        ret = ff_lfv_send_outputs(ctx, batch->out[i], ret);
    }
    batch->count = 0;
    return ret;
}

int ff_lfv_drain(AVFilterContext *ctx)
{
    const int ret = ff_lfv_batch_submit(ctx);

    return ret < 0 ? ret : ff_lfv_ring_drain(ctx);
}
