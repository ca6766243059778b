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

int ff_lfv_ring_push(AVFilterContext *ctx, AVFrame *frame, AVFrame *source, const LFVJob *job)
{
    LFVContext *s = ctx->priv;
    const int slot = lfv_task_submit_slot(s->task);
    int ret = ctx->is_disabled ? ff_lfv_ring_drain(ctx)
                               : ff_lfv_report(ctx, lfv_task_submit(s->task, job), &s->task->error);

    if (ret < 0 || ctx->is_disabled)
        av_frame_free(&source);
    if (ret < 0) {
        av_frame_free(&frame);
        return ret;
    }
    if (ctx->is_disabled)
        return send_frame(ctx, frame, NULL, TO_OUTPUT);
    s->held[slot] = frame;
    s->sources[slot] = source;
    return drain_to(ctx, s->task->depth - 1, TO_OUTPUT);
}
