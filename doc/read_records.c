/*
 * An example: builds a filter graph from a string, feeds it frames of a moving square, and prints
 * the records that come out.
 *
 *     cc read_records.c $(pkg-config --cflags --libs libavfilter libavutil) -o read_records
 *     ./read_records gaussian=2,centroid,blobs=track=1
 *     ./read_records gaussian_cuda=2,centroid_cuda,blobs_cuda=track=1 cuda
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavfilter/lavfi_vision.h>
#include <libavutil/hwcontext.h>
#include <libavutil/mem.h>

#define WIDTH  320
#define HEIGHT 240
#define FRAMES 5

static int make_cuda_pool(AVBufferRef **pool)
{
    AVHWFramesContext *frames;
    AVBufferRef *device;
    int ret = av_hwdevice_ctx_create(&device, AV_HWDEVICE_TYPE_CUDA, NULL, NULL, 0);

    if (ret < 0)
        return ret;
    *pool = av_hwframe_ctx_alloc(device);
    av_buffer_unref(&device);
    if (!*pool)
        return AVERROR(ENOMEM);
    frames = (AVHWFramesContext *)(*pool)->data;
    frames->format = AV_PIX_FMT_CUDA;
    frames->sw_format = AV_PIX_FMT_GRAY8;
    frames->width = WIDTH;
    frames->height = HEIGHT;
    return av_hwframe_ctx_init(*pool);
}

static int build_graph(AVFilterGraph *graph, AVFilterContext **source, AVFilterContext **sink,
                       const char *text, AVBufferRef *pool)
{
    AVBufferSrcParameters *par = av_buffersrc_parameters_alloc();
    AVFilterInOut *inputs = NULL, *outputs = NULL;
    int ret = AVERROR(ENOMEM);

    *source = avfilter_graph_alloc_filter(graph, avfilter_get_by_name("buffer"), "in");
    if (par && *source) {
        par->format = pool ? AV_PIX_FMT_CUDA : AV_PIX_FMT_GRAY8;
        par->width = WIDTH;
        par->height = HEIGHT;
        par->time_base = (AVRational){ 1, 25 };
        par->hw_frames_ctx = pool;
        ret = av_buffersrc_parameters_set(*source, par);
    }
    if (ret >= 0 && (ret = avfilter_init_str(*source, NULL)) >= 0 &&
        (ret = avfilter_graph_create_filter(sink, avfilter_get_by_name("buffersink"), "out", NULL,
                                            NULL, graph)) >= 0 &&
        (ret = avfilter_graph_parse2(graph, text, &inputs, &outputs)) >= 0)
        ret = inputs && outputs ? avfilter_link(*source, 0, inputs->filter_ctx, inputs->pad_idx)
                                : AVERROR(EINVAL);
    if (ret >= 0 && (ret = avfilter_link(outputs->filter_ctx, outputs->pad_idx, *sink, 0)) >= 0)
        ret = avfilter_graph_config(graph, NULL);
    avfilter_inout_free(&inputs);
    avfilter_inout_free(&outputs);
    av_free(par);
    return ret;
}

/* A white square of 21x21, with its centre at (50 + 10 n, 100). */
static int send_frame(AVFilterContext *source, AVBufferRef *pool, int n)
{
    AVFrame *frame = av_frame_alloc(), *uploaded = av_frame_alloc();
    int ret = AVERROR(ENOMEM);

    if (frame && uploaded) {
        frame->format = AV_PIX_FMT_GRAY8;
        frame->width = WIDTH;
        frame->height = HEIGHT;
        frame->pts = uploaded->pts = n;
        ret = av_frame_get_buffer(frame, 0);
    }
    for (int y = 0; ret >= 0 && y < HEIGHT; y++) {
        memset(frame->data[0] + y * frame->linesize[0], 0, WIDTH);
        if (y >= 90 && y <= 110)
            memset(frame->data[0] + y * frame->linesize[0] + 40 + 10 * n, 255, 21);
    }
    if (ret >= 0 && pool && (ret = av_hwframe_get_buffer(pool, uploaded, 0)) >= 0)
        ret = av_hwframe_transfer_data(uploaded, frame, 0);
    if (ret >= 0)
        ret = av_buffersrc_add_frame(source, pool ? uploaded : frame);
    av_frame_free(&frame);
    av_frame_free(&uploaded);
    return ret;
}

static int print_records(const AVFrame *frame)
{
    for (int kind = LFV_RECORD_CENTROID; kind <= LFV_RECORD_BLOBS; kind++) {
        LFVRecordObject object;
        LFVRecord record;
        int ret = lfv_record_find(&record, frame, kind);

        if (ret < 0 && ret != AVERROR(ENOENT))
            return ret;
        for (int i = 0; lfv_record_object(&object, &record, i) >= 0; i++)
            printf("pts %" PRId64 ": %s %" PRId64 " at (%.2f, %.2f), area %" PRIu64 "\n",
                   frame->pts, kind == LFV_RECORD_BLOBS ? "blob" : "centroid", object.id, object.x,
                   object.y, object.area);
    }
    return 0;
}

int main(int argc, char **argv)
{
    AVFilterGraph *graph = avfilter_graph_alloc();
    AVFrame *frame = av_frame_alloc();
    AVFilterContext *source = NULL, *sink = NULL;
    AVBufferRef *pool = NULL;
    int ret = graph && frame ? 0 : AVERROR(ENOMEM);

    if (ret >= 0 && argc > 2 && !strcmp(argv[2], "cuda"))
        ret = make_cuda_pool(&pool);
    if (ret >= 0)
        ret = build_graph(graph, &source, &sink, argc > 1 ? argv[1] : "centroid", pool);
    for (int n = 0; ret >= 0 && n < FRAMES; n++) {
        /* These filters hold nothing back, so a frame in is a frame out. */
        if ((ret = send_frame(source, pool, n)) >= 0 &&
            (ret = av_buffersink_get_frame(sink, frame)) >= 0)
            ret = print_records(frame);
        av_frame_unref(frame);
    }
    if (ret < 0)
        fprintf(stderr, "read_records: %s\n", av_err2str(ret));
    av_frame_free(&frame);
    avfilter_graph_free(&graph);
    av_buffer_unref(&pool);
    return ret < 0;
}
