/*
 * The frames that a measuring filter holds while their jobs are in flight. They leave in order.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "filter.h"

enum Destination {
    TO_OUTPUT,
    TO_ROWS, ///< the result is delivered, but the frame goes nowhere
    TO_NOWHERE,
};

static int in_flight(const LFVContext *s)
{
    return s->task ? lfv_task_in_flight(s->task) : 0;
}

static int send_frame(AVFilterContext *ctx, AVFrame *frame, const LFVResult *result, int to)
{
    const LFVContext *s = ctx->priv;
    int ret = s->filter->deliver(ctx, frame, result);

    if (ret >= 0 && to == TO_OUTPUT)
        return ff_filter_frame(ctx->outputs[0], frame);
    av_frame_free(&frame);
    return ret;
}

/* Leaves this many frames in flight; after a failure none, lest the rows have a gap. */
static int drain_to(AVFilterContext *ctx, int count, int to)
{
    LFVContext *s = ctx->priv;
    int ret = 0;

    while (in_flight(s) > (ret < 0 ? 0 : count)) {
        const int slot = lfv_task_collect_slot(s->task), collected = lfv_task_collect(s->task);
        AVFrame *frame = s->held[slot];

        av_frame_free(&s->sources[slot]);
        if (ret >= 0 && to != TO_NOWHERE &&
            (ret = ff_lfv_report(ctx, collected, &s->task->error)) >= 0)
            ret = send_frame(ctx, frame, s->task->result, to);
        else
            av_frame_free(&frame);
    }
    return ret;
}

int ff_lfv_ring_drain(AVFilterContext *ctx)
{
    return drain_to(ctx, 0, TO_OUTPUT);
}

/*
 * Where a later filter has ended the stream, software would not have come to these frames, so they
 * get no rows. Where the run itself is ending, nothing that was measured is lost.
 */
int ff_lfv_ring_discard(AVFilterContext *ctx)
{
    return drain_to(ctx, 0, ff_lfv_may_be_cut_short(ctx) ? TO_NOWHERE : TO_ROWS);
}

void ff_lfv_ring_uninit(AVFilterContext *ctx)
{
    drain_to(ctx, 0, TO_ROWS);
}

/* By default, all that leaves room for the next batch. */
static int may_stay_in_flight(const LFVContext *s)
{
    const int most = s->task->depth - s->task->batch;

    return s->async_depth ? FFMIN(s->async_depth - 1, most) : most;
}

int ff_lfv_ring_push(AVFilterContext *ctx, LFVBatch *batch)
{
    LFVContext *s = ctx->priv;
    LFVTask *task = s->task;
    const int slot = lfv_task_submit_slot(task), before = in_flight(s);
    const int ret =
        ff_lfv_report(ctx, lfv_task_submit(task, batch->job, batch->count), &task->error);

    for (int i = 0; i < batch->count; i++) {
        AVFrame *frame = task->nb_outputs ? batch->out[i][0] : batch->in[i];
        AVFrame *source = task->nb_outputs ? batch->in[i] : NULL;

        if (i < in_flight(s) - before) {
            s->held[(slot + i) % task->depth] = frame;
            s->sources[(slot + i) % task->depth] = source;
        } else {
            av_frame_free(&frame);
            av_frame_free(&source);
        }
    }
    batch->count = 0;
    return ret < 0 ? ret : drain_to(ctx, may_stay_in_flight(s), TO_OUTPUT);
}

int ff_lfv_ring_pass(AVFilterContext *ctx, AVFrame *frame)
{
    const int ret = ff_lfv_ring_drain(ctx);

    if (ret >= 0)
        return send_frame(ctx, frame, NULL, TO_OUTPUT);
    av_frame_free(&frame);
    return ret;
}
