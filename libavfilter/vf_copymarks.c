/*
 * copymarks: puts the results from one branch of a graph on the frames of another.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/internal.h"
#include "libavutil/mathematics.h"

#include "base/pixfmts.h"
#include "results/marks.h"
#include "results/record.h"

static int accept_anything(AVFilterFormatsConfig *config)
{
    int ret = ff_formats_ref(ff_all_formats(AVMEDIA_TYPE_VIDEO), &config->formats);

    return ret < 0 ? ret : ff_lfv_take_any_tags(config);
}

/* The second input has lists of its own. The first and the output share what is set after. */
static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **in,
                         AVFilterFormatsConfig **out)
{
    int ret = accept_anything(in[1]);

    return ret < 0 ? ret : ff_set_common_formats2(ctx, in, out, ff_all_formats(AVMEDIA_TYPE_VIDEO));
}

/*
 * Containers round timestamps to a millisecond or less. A time base that is coarser than that, or
 * than the frame, is a frame rate, and rounding to it would make different frames meet.
 */
static int only_rounds(AVRational unit, const AVFilterLink *pictures, const AVFrame *picture)
{
    return av_cmp_q(unit, (AVRational){ 1, 1000 }) <= 0 &&
           (picture->duration <= 0 ||
            av_compare_ts(1, unit, picture->duration, pictures->time_base) <= 0);
}

/* Frames without a timestamp pair off in order. */
static int compare_times(const AVFilterContext *ctx, const AVFrame *picture, const AVFrame *marked)
{
    AVRational a = ctx->inputs[0]->time_base, b = ctx->inputs[1]->time_base;
    AVRational units[2] = { a, b };

    if (picture->pts == AV_NOPTS_VALUE || marked->pts == AV_NOPTS_VALUE)
        return 0;
    if (av_cmp_q(a, b) < 0)
        FFSWAP(AVRational, units[0], units[1]);
    for (int i = 0; i < 2; i++)
        if (only_rounds(units[i], ctx->inputs[0], picture))
            return FFDIFFSIGN(av_rescale_q(picture->pts, a, units[i]),
                              av_rescale_q(marked->pts, b, units[i]));
    return av_compare_ts(picture->pts, a, marked->pts, b);
}

/* Drops the second input's frames that are too early. Returns 1 if it has this picture's frame. */
static int find_marked(AVFilterContext *ctx, const AVFrame *picture)
{
    AVFilterLink *marks = ctx->inputs[1];

    while (ff_inlink_queued_frames(marks)) {
        int order = compare_times(ctx, picture, ff_inlink_peek_frame(marks, 0));
        AVFrame *early = NULL;

        if (order <= 0)
            return !order;
        ff_inlink_consume_frame(marks, &early);
        av_frame_free(&early);
    }
    return 0;
}

static int pass_picture(AVFilterContext *ctx, int matched)
{
    AVFrame *picture = NULL, *marked = NULL;
    int ret = ff_inlink_consume_frame(ctx->inputs[0], &picture);

    if (ret > 0 && matched && (ret = ff_inlink_consume_frame(ctx->inputs[1], &marked)) > 0 &&
        !ctx->is_disabled)
        ret = ff_lfv_marks_copy(picture, marked);
    ff_lfv_record_watch(ctx->priv, marked);
    av_frame_free(&marked);
    if (ret < 0) {
        av_frame_free(&picture);
        return ret;
    }
    ff_filter_set_ready(ctx, 100);
    return ff_filter_frame(ctx->outputs[0], picture);
}

static int activate(AVFilterContext *ctx)
{
    AVFilterLink *pictures = ctx->inputs[0], *marks = ctx->inputs[1], *outlink = ctx->outputs[0];
    int64_t pts;
    int status;

    FF_FILTER_FORWARD_STATUS_BACK_ALL(outlink, ctx);
    if (ff_inlink_queued_frames(pictures)) {
        int matched = find_marked(ctx, ff_inlink_peek_frame(pictures, 0));

        if (ff_inlink_queued_frames(marks))
            return pass_picture(ctx, matched);
        if (ff_inlink_acknowledge_status(marks, &status, &pts))
            return status == AVERROR_EOF ? pass_picture(ctx, 0) : status;
        ff_inlink_request_frame(marks);
        return 0;
    }
    if (ff_inlink_acknowledge_status(pictures, &status, &pts)) {
        ff_inlink_set_status(marks, AVERROR_EOF);
        ff_outlink_set_status(outlink, status, pts);
        return 0;
    }
    FF_FILTER_FORWARD_WANTED(outlink, pictures);
    return FFERROR_NOT_READY;
}

/* The output takes everything from the first input, which libavfilter does unasked. */
static int config_output(AVFilterLink *outlink)
{
    return 0;
}

static av_cold void uninit(AVFilterContext *ctx)
{
    ff_lfv_record_watch_close(ctx, ctx->priv);
}

static const AVFilterPad copymarks_inputs[] = {
    { .name = "main", .type = AVMEDIA_TYPE_VIDEO },
    { .name = "marks", .type = AVMEDIA_TYPE_VIDEO },
};

static const AVFilterPad copymarks_outputs[] = {
    { .name = "default", .type = AVMEDIA_TYPE_VIDEO, .config_props = config_output },
};

const LFVFilterEntry ff_vf_copymarks = {
    LFV_PUBLIC(name) = "copymarks",
    LFV_PUBLIC(description) = NULL_IF_CONFIG_SMALL("Copy what was found in one stream to another."),
    LFV_PUBLIC(flags) = AVFILTER_FLAG_METADATA_ONLY | AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL,
    .priv_size = sizeof(LFVRecordWatch),
    .uninit = uninit,
    .activate = activate,
    FILTER_INPUTS(copymarks_inputs),
    FILTER_OUTPUTS(copymarks_outputs),
    FILTER_QUERY_FUNC2(query_formats),
};
