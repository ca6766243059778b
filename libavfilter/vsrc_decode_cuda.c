/*
 * decode and decode_cuda
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "base/batch_size.h"
#include "decode/decode.h"
#include "decode/keyframes.h"
#include "video.h"

/* Longer times would overflow in some time bases. */
#define MAX_TIME (INT64_C(1) << 50)

typedef struct DecodeContext {
    LFVOriginContext origin;
    LFVInputOptions input;
    LFVDecodeSetup setup;

    LFVFramePools pools;
    LFVPipeline *pipeline;
    int batch; ///< the option, which ff_lfv_batch_size() reads
    int batch_size;
    int copyts;
    AVFrame *first; ///< describes the link, and is sent once that is configured
    int64_t end;    ///< of the last frame that was sent
    int status;     ///< the end or the error that is behind the frames which were sent
} DecodeContext;

// clang-format off
#define OFFSET(x) offsetof(DecodeContext, x)
#define COMMON_OPTIONS \
    { "filename",      "the file, folder, glob, pattern or URL (-: standard input)", OFFSET(input.filename), AV_OPT_TYPE_STRING, { .str = NULL }, 0, 0, LFV_FIXED }, \
    { "format_name",   "the demuxer, where it cannot be guessed",        OFFSET(input.format_name),   AV_OPT_TYPE_STRING,   { .str = NULL }, 0, 0, LFV_FIXED }, \
    { "f",             "the demuxer, where it cannot be guessed",        OFFSET(input.format_name),   AV_OPT_TYPE_STRING,   { .str = NULL }, 0, 0, LFV_FIXED }, \
    { "format_opts",   "options for the demuxer",                        OFFSET(input.format_opts),   AV_OPT_TYPE_DICT,     { .str = NULL }, 0, 0, LFV_FIXED }, \
    { "stream_index",  "the video stream (-1: the best)",                OFFSET(input.stream_index),  AV_OPT_TYPE_INT,      { .i64 = -1 }, -1, INT_MAX, LFV_FIXED }, \
    { "si",            "the video stream (-1: the best)",                OFFSET(input.stream_index),  AV_OPT_TYPE_INT,      { .i64 = -1 }, -1, INT_MAX, LFV_FIXED }, \
    { "start",         "time of the first frame",                        OFFSET(input.start),         AV_OPT_TYPE_DURATION, { .i64 = 0 }, 0, MAX_TIME, LFV_FIXED }, \
    { "duration",      "time to decode (0: to the end)",                 OFFSET(input.duration),      AV_OPT_TYPE_DURATION, { .i64 = 0 }, 0, MAX_TIME, LFV_FIXED }, \
    { "autorotate",    "turn pictures upright",                          OFFSET(setup.autorotate),    AV_OPT_TYPE_BOOL,     { .i64 = 1 }, 0, 1, LFV_FIXED }, \
    { "jobs",          "parts to decode at once (0: automatic)",         OFFSET(setup.jobs),          AV_OPT_TYPE_INT,      { .i64 = 0 }, 0, LFV_MAX_JOBS, LFV_FIXED }, \
    { "memory",        "bytes to use (0: a quarter of what is free)",    OFFSET(setup.memory),        AV_OPT_TYPE_INT64,    { .i64 = 0 }, 0, INT64_C(1) << 50, LFV_FIXED }, \
    { "ignore_errors", "go on past damage, with a warning",              OFFSET(input.ignore_errors), AV_OPT_TYPE_BOOL,     { .i64 = 0 }, 0, 1, LFV_FIXED }

#define RECORDING_OPTIONS \
    { "channel",       "the channel of a TIFF hyperstack, from 1",       OFFSET(input.channel),       AV_OPT_TYPE_INT,      { .i64 = 0 }, -1, INT_MAX, LFV_FIXED, .unit = "axis" }, \
    { "slice",         "the slice of a TIFF hyperstack, from 1",         OFFSET(input.slice),         AV_OPT_TYPE_INT,      { .i64 = 0 }, -1, INT_MAX, LFV_FIXED, .unit = "axis" }, \
    { "position",      "the position of a TIFF hyperstack, from 1",      OFFSET(input.position),      AV_OPT_TYPE_INT,      { .i64 = 0 }, -1, INT_MAX, LFV_FIXED, .unit = "axis" }, \
    LFV_CONST("all", "each in turn", -1, "axis"), \
    { "keyframes",     "give only so many keyframes, from all through (0: every frame)", OFFSET(input.keyframes), AV_OPT_TYPE_INT, { .i64 = 0 }, 0, LFV_MAX_KEYFRAMES, LFV_FIXED }, \
    { "rate",          "the true frames a second (0: as the input says)", OFFSET(input.rate),         AV_OPT_TYPE_RATIONAL, { .dbl = 0 }, 0, 1e9, LFV_FIXED }, \
    { "batch",         "most frames that the filters take at once (0: automatic)", OFFSET(batch),     AV_OPT_TYPE_INT,      { .i64 = 0 }, 0, LFV_MAX_BATCH, LFV_FIXED }, \
    { "copyts",        "keep the timestamps of the file, as ffmpeg -copyts does", OFFSET(copyts),     AV_OPT_TYPE_BOOL,     { .i64 = 0 }, 0, 1, LFV_FIXED }

static const AVOption decode_options[] = { COMMON_OPTIONS, RECORDING_OPTIONS, { NULL } };

static const AVOption decode_cuda_options[] = {
    COMMON_OPTIONS,
    LFV_DEVICE_OPTION,
    { "decoder", "what decodes", OFFSET(setup.choice), AV_OPT_TYPE_INT, { .i64 = LFV_DECODER_AUTO }, 0, LFV_DECODER_CPU, LFV_FIXED, .unit = "decoder" },
    LFV_CONST("auto", "the CPU, and NVDEC where it gives the same pixels", LFV_DECODER_AUTO, "decoder"),
    LFV_CONST("gpu",  "only NVDEC",                                        LFV_DECODER_GPU,  "decoder"),
    LFV_CONST("cpu",  "only the CPU",                                      LFV_DECODER_CPU,  "decoder"),
    { "sessions", "NVDEC sessions (0: automatic)", OFFSET(setup.sessions), AV_OPT_TYPE_INT, { .i64 = 0 }, 0, LFV_MAX_JOBS, LFV_FIXED },
    RECORDING_OPTIONS,
    { NULL }
};
// clang-format on

static av_cold int decode_init(AVFilterContext *ctx)
{
    DecodeContext *s = ctx->priv;

    s->setup.ctx = ctx;
    s->setup.options = &s->input;
    if (!s->input.filename || !*s->input.filename) {
        av_log(ctx, AV_LOG_ERROR, "filename: none was given.\n");
        return AVERROR(EINVAL);
    }
    if (s->copyts && s->input.rate.num) {
        av_log(ctx, AV_LOG_ERROR,
               "copyts keeps the timestamps of the file, and rate replaces them. Give only one.\n");
        return AVERROR(EINVAL);
    }
    return 0;
}

static av_cold int decode_cuda_init(AVFilterContext *ctx)
{
    DecodeContext *s = ctx->priv;
    int ret = ff_lfv_pools_init(&s->pools);

    if (ret < 0)
        return ret;
    s->setup.pools = &s->pools;
    return decode_init(ctx);
}

static av_cold void uninit(AVFilterContext *ctx)
{
    DecodeContext *s = ctx->priv;

    ff_lfv_pipeline_free(&s->pipeline);
    av_frame_free(&s->first);
    if (s->setup.pools)
        ff_lfv_pools_uninit(&s->pools);
}

/* Not in init(): ffmpeg initialises a graph that it throws away, and a pipe can be read only once.
 */
static int start(AVFilterContext *ctx)
{
    DecodeContext *s = ctx->priv;
    int ret;

    if (s->pipeline)
        return s->first ? 0 : AVERROR(EINVAL);
    ff_lfv_look_ahead(ctx);
    if ((s->setup.pools && (ret = ff_lfv_open_device(ctx)) < 0) ||
        (ret = ff_lfv_pipeline_start(&s->pipeline, &s->setup)) < 0 ||
        (ret = ff_lfv_pipeline_get_frame(s->pipeline, &s->first)) < 0)
        return ret;
    s->origin.sw_format = ff_lfv_inner_format(s->first->format, s->first->hw_frames_ctx);
    s->origin.is_live = ff_lfv_pipeline_stream(s->pipeline)->live;
    return 0;
}

/* Only YUV is held to its tags. An encoder may take a range that is not stated to be limited. */
static int list_tags(AVFilterFormatsConfig *out, enum AVPixelFormat pix_fmt, const AVFrame *frame)
{
    int ranges[] = { frame->color_range, -1, -1 }, ret;

    if (!ff_fmt_is_regular_yuv(pix_fmt))
        return 0;
    if (frame->color_range == AVCOL_RANGE_UNSPECIFIED)
        ranges[1] = AVCOL_RANGE_MPEG;
    ret = ff_formats_ref(ff_make_formats_list_singleton(frame->colorspace), &out->color_spaces);
    return ret < 0 ? ret : ff_formats_ref(ff_make_format_list(ranges), &out->color_ranges);
}

static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **in,
                         AVFilterFormatsConfig **out)
{
    DecodeContext *s = ctx->priv;
    int ret = s->setup.pools ? ff_lfv_check_cuda_is_taken(ctx, &s->origin.has_waited) : 0;

    if (ret < 0 || (ret = start(s->setup.ctx)) < 0 ||
        (ret = list_tags(out[0], s->origin.sw_format, s->first)) < 0)
        return ret;
    ret = ff_formats_ref(ff_make_formats_list_singleton(s->first->format), &out[0]->formats);
    return LFV_ALPHA_MODE_OF(out[0], s->first, ret);
}

static int config_output(AVFilterLink *outlink)
{
    DecodeContext *s = outlink->src->priv;
    const LFVStreamInfo *stream = ff_lfv_pipeline_stream(s->pipeline);
    FilterLink *link = ff_filter_link(outlink);

    if (!s->first)
        return 0;
    outlink->w = s->first->width;
    outlink->h = s->first->height;
    outlink->sample_aspect_ratio = s->first->sample_aspect_ratio;
    if (!ff_fmt_is_regular_yuv(s->origin.sw_format)) {
        outlink->colorspace = s->first->colorspace;
        outlink->color_range = s->first->color_range;
    }
    outlink->time_base = s->first->time_base;
    s->batch_size = ff_lfv_batch_size(outlink->src, !!s->setup.pools, s->origin.sw_format,
                                      outlink->w, outlink->h);
    s->batch_size = FFMIN(s->batch_size, ff_lfv_pipeline_spare_frames(s->pipeline));
    link->frame_rate = s->input.rate.num ? s->input.rate : stream->frame_rate;
    return av_buffer_replace(&link->hw_frames_ctx, s->first->hw_frames_ctx);
}

static int send_frame(AVFilterContext *ctx, AVFrame *frame)
{
    DecodeContext *s = ctx->priv;
    int ret = ff_lfv_announce_changes(ctx->outputs[0], frame);

    if (ret < 0) {
        av_frame_free(&frame);
        return ret;
    }
    if (!frame->color_range && ctx->outputs[0]->color_range == AVCOL_RANGE_MPEG)
        frame->color_range = AVCOL_RANGE_MPEG;
    if (s->copyts) {
        const LFVStreamInfo *stream = ff_lfv_pipeline_stream(s->pipeline);

        frame->pts = av_sat_add64(
            frame->pts, av_rescale_q(stream->start_time, stream->time_base, frame->time_base));
    }
    s->end = av_sat_add64(frame->pts, frame->duration);
    return ff_filter_frame(ctx->outputs[0], frame);
}

/*
 * A filter with several inputs takes an error at one of them for a plain end, and some of FFmpeg's
 * others, such as loop, go on waiting for frames.
 */
static int may_lose_errors(const AVFilterGraph *graph)
{
    const uint64_t trusted = LFV_PASSES_CHANGES | LFV_ABSORBS_CHANGES | LFV_FIXES_FORMAT;

    for (unsigned i = 0; i < graph->nb_filters; i++) {
        const AVFilterContext *other = graph->filters[i];

        if (other->nb_inputs > 1 ||
            (other->nb_inputs && !ff_lfv_base_of(other) && !ff_lfv_has_role(other, trusted)))
            return 1;
    }
    return 0;
}

static int send_next_frame(AVFilterContext *ctx)
{
    DecodeContext *s = ctx->priv;
    AVFrame *frame = NULL;
    int ret = 0;

    if (s->first)
        FFSWAP(AVFrame *, frame, s->first);
    else
        ret = ff_lfv_pipeline_get_frame(s->pipeline, &frame);
    return ret < 0 ? ret : send_frame(ctx, frame);
}

/*
 * A live input sends what has arrived. A file sends full batches, so that a command from an
 * application meets the same frame in every run.
 */
static void send_batch(AVFilterContext *ctx)
{
    DecodeContext *s = ctx->priv;

    for (int i = 0; s->status >= 0 && i < s->batch_size; i++) {
        if (i && !ff_lfv_pipeline_has_frame(s->pipeline))
            break;
        s->status = send_next_frame(ctx);
    }
}

static int activate(AVFilterContext *ctx)
{
    DecodeContext *s = ctx->priv;
    AVFilterLink *outlink = ctx->outputs[0];

    if (!ff_outlink_frame_wanted(outlink))
        return FFERROR_NOT_READY;
    send_batch(ctx);
    /* Sending a frame clears the request, so the status waits until the frames have been taken. */
    if (!ff_outlink_frame_wanted(outlink))
        return 0;
    if (s->status != AVERROR_EOF && may_lose_errors(ctx->graph))
        return s->status;
    /* An error travels behind the frames, so that all before it reach the end of the graph. */
    ff_outlink_set_status(outlink, s->status, s->end);
    return 0;
}

static const AVFilterPad decode_outputs[] = {
    { .name = "default", .type = AVMEDIA_TYPE_VIDEO, .config_props = config_output },
};

// clang-format off
#define LFV_DEFINE_SOURCE(id, text, filter_flags)             \
    AVFILTER_DEFINE_CLASS(id);                                \
    const LFVFilterEntry ff_vsrc_##id = {                     \
        LFV_PUBLIC(name)        = #id,                        \
        LFV_PUBLIC(description) = NULL_IF_CONFIG_SMALL(text), \
        LFV_PUBLIC(priv_class)  = &id##_class,                \
        LFV_PUBLIC(flags)       = (filter_flags),             \
        .priv_size      = sizeof(DecodeContext),              \
        .init           = id##_init,                          \
        .uninit         = uninit,                             \
        .activate       = activate,                           \
        .flags_internal = FF_FILTER_FLAG_HWFRAME_AWARE,       \
        FILTER_OUTPUTS(decode_outputs),                       \
        FILTER_QUERY_FUNC2(query_formats),                    \
    }

LFV_DEFINE_SOURCE(decode, "Decode a video, several parts at once.", 0);
LFV_DEFINE_SOURCE(decode_cuda, "Decode a video into CUDA frames, several parts at once.", AVFILTER_FLAG_HWDEVICE);
// clang-format on
