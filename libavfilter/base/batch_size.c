/*
 * How many frames the filters of a graph take at once.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/imgutils.h"

#include "batch_size.h"
#include "filter.h"

/* A batch of this size stays in the L2 cache of a large GPU, and its kernels outlast their
 * launches. */
#define CUDA_BATCH_BYTES (16 << 20)
/* In software the limit is the memory that each link of the graph may hold. */
#define HOST_BATCH_BYTES (64 << 20)
/* With this many, a thread that is held up by a decoder leaves its share to the others. */
#define FRAMES_A_THREAD 4

/* What the graph allows, whatever the frames. A source may have an option for that. */
static int limit_of(const AVFilterGraph *graph)
{
    int limit = LFV_MAX_BATCH;

    for (unsigned i = 0; i < graph->nb_filters; i++) {
        const AVFilterContext *ctx = graph->filters[i];
        const LFVContext *ours = ff_lfv_base_of(ctx);
        const int asked = ctx->nb_inputs ? 0 : (int)ff_lfv_option_of(ctx, "batch");

        if (ff_lfv_has_role(ctx, LFV_NEEDS_LOCKSTEP) ||
            (ours && ours->filter->deliver && ff_lfv_may_be_cut_short(ctx)))
            return 1;
        if (asked)
            limit = FFMIN(limit, asked);
    }
    return limit;
}

int ff_lfv_takes_batches(const AVFilterContext *ctx)
{
    const LFVContext *s = ctx->priv;

    return !s->timed && !s->filter->process && (s->cuda || !s->filter->op->remembers_frames);
}

/* In software each frame of a batch has one thread, so most threads must get a frame. */
int ff_lfv_is_worth_a_batch(AVFilterContext *ctx, int cuda, int count)
{
    const int threads = ff_filter_get_nb_threads(ctx);

    return count > 1 && (cuda || (threads > 1 && 2 * count > threads));
}

int ff_lfv_batch_size(AVFilterContext *ctx, int cuda, enum AVPixelFormat pix_fmt, int w, int h)
{
    const int bytes = FFMAX(av_image_get_buffer_size(pix_fmt, w, h, 1), 1);
    const int threads = ff_filter_get_nb_threads(ctx);
    const int fitting = cuda ? CUDA_BATCH_BYTES / bytes
                             : FFMIN(HOST_BATCH_BYTES / bytes, FRAMES_A_THREAD * threads);
    const int limit = limit_of(ctx->graph), size = FFMIN(fitting, limit);

    if (!ff_lfv_is_worth_a_batch(ctx, cuda, size))
        return 1;
    /* In software, a last round for a few of the threads would take as long as any other. */
    return cuda || size < threads ? size : size - size % threads;
}

int ff_lfv_more_frames_are_coming(const AVFilterContext *ctx)
{
    for (ctx = ctx->inputs[0]->src; ctx->nb_inputs; ctx = ctx->inputs[0]->src)
        if (ff_inlink_queued_frames(ctx->inputs[0]))
            return 1;
    return 0;
}
