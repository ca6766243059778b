/*
 * A filter graph, driven as an application drives it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/adler32.h>
#include <libavutil/avstring.h>
#include <libavutil/imgutils.h>
#include <libavutil/mem.h>

#include "graph.h"

const char long_graph[] =
    "split[a][b];[b]scalespace%=1|3|20:mode=dog[c][d];[d]background%,binarize%=window=5,nullsink;"
    "[c]separable%=-1|3|-1,binarize%=otsu,morphology%=gradient:size=5:shape=disk,blobs%=track=1:"
    "bboxes=1[m];"
    "[a]gaussian%=1.5,dilate%,erode%=4,centroid%=otsu:projections=1[p];[p][m]copymarks,drawmarks%,"
    "follow%=smooth=0.5";

static AVBufferRef *no_memory(size_t size)
{
    return av_buffer_create(NULL, 0, NULL, NULL, 0);
}

static void free_hollow_pool(AVHWFramesContext *frames)
{
    av_buffer_pool_uninit(&frames->pool);
}

static int make_pool(Graph *g, const AVFrame *like, AVBufferRef *device, int hollow)
{
    AVHWFramesContext *frames;

    av_buffer_unref(&g->pool);
    g->pool = must(av_hwframe_ctx_alloc(device));
    frames = (AVHWFramesContext *)g->pool->data;
    frames->format = AV_PIX_FMT_CUDA;
    frames->sw_format = like->format;
    /* Larger than the picture, as a decoder's is. */
    frames->width = like->width + 6;
    frames->height = like->height + 8;
    if (hollow) {
        frames->pool = must(av_buffer_pool_init(0, no_memory));
        frames->free = free_hollow_pool;
    }
    return av_hwframe_ctx_init(g->pool);
}

static int add_source(Graph *g, const AVFrame *like)
{
    AVBufferSrcParameters *par = must(av_buffersrc_parameters_alloc());
    int ret;

    g->source = must(avfilter_graph_alloc_filter(g->graph, avfilter_get_by_name("buffer"), "in"));
    par->format = g->pool ? AV_PIX_FMT_CUDA : like->format;
    par->width = like->width;
    par->height = like->height;
    par->time_base = (AVRational){ 1, 4 };
    par->sample_aspect_ratio = like->sample_aspect_ratio;
    par->color_space = like->colorspace;
    par->color_range = like->color_range;
    par->hw_frames_ctx = g->pool;
    ret = av_buffersrc_parameters_set(g->source, par);
    av_free(par);
    return ret < 0 ? ret : avfilter_init_str(g->source, NULL);
}

static int build(Graph *g, const char *text, const AVFrame *like, AVBufferRef *device, int hollow)
{
    char *spelled = must(av_strireplace(text, "%", device ? "_cuda" : ""));
    AVFilterInOut *in = NULL, *out = NULL;
    int ret;

    *g = (Graph){ .graph = must(avfilter_graph_alloc()) };
    g->graph->nb_threads = 3;
    if ((ret = device ? make_pool(g, like, device, hollow) : 0) >= 0 &&
        (ret = add_source(g, like)) >= 0 &&
        (ret = avfilter_graph_create_filter(&g->sink, avfilter_get_by_name("buffersink"), "out",
                                            NULL, NULL, g->graph)) >= 0 &&
        (ret = avfilter_graph_parse2(g->graph, spelled, &in, &out)) >= 0 &&
        (ret = in && out ? avfilter_link(g->source, 0, in->filter_ctx, in->pad_idx) : -1) >= 0 &&
        (ret = avfilter_link(out->filter_ctx, out->pad_idx, g->sink, 0)) >= 0)
        ret = avfilter_graph_config(g->graph, NULL);
    avfilter_inout_free(&in);
    avfilter_inout_free(&out);
    av_free(spelled);
    return ret;
}

int graph_open(Graph *g, const char *text, const AVFrame *like, AVBufferRef *device)
{
    return build(g, text, like, device, 0);
}

int graph_open_as_decoder(Graph *g, const char *text, const AVFrame *like, AVBufferRef *device)
{
    int ret = build(g, text, like, device, 1);

    return ret < 0 ? ret : make_pool(g, like, device, 0);
}

void graph_close(Graph *g)
{
    av_buffer_unref(&g->pool);
    avfilter_graph_free(&g->graph);
}

int graph_upload(const Graph *g, AVFrame **out, const AVFrame *frame)
{
    int ret;

    *out = must(g->pool ? av_frame_alloc() : av_frame_clone(frame));
    if (!g->pool)
        return 0;
    if ((ret = av_hwframe_get_buffer(g->pool, *out, 0)) < 0)
        return ret;
    (*out)->width = frame->width;
    (*out)->height = frame->height;
    return (ret = av_hwframe_transfer_data(*out, frame, 0)) < 0 ? ret
                                                                : av_frame_copy_props(*out, frame);
}

int graph_pass(const Graph *g, AVFrame **out, AVFrame *in)
{
    int ret = av_buffersrc_add_frame_flags(g->source, in,
                                           AV_BUFFERSRC_FLAG_KEEP_REF | AV_BUFFERSRC_FLAG_PUSH);

    av_frame_free(out);
    *out = must(av_frame_alloc());
    return ret < 0 ? ret : av_buffersink_get_frame(g->sink, *out);
}

int frame_download(AVFrame **frame)
{
    AVFrame *host;
    int ret;

    if (!(*frame)->hw_frames_ctx)
        return 0;
    host = must(av_frame_alloc());
    if ((ret = av_hwframe_transfer_data(host, *frame, 0)) >= 0)
        ret = av_frame_copy_props(host, *frame);
    av_frame_free(frame);
    *frame = host;
    return ret;
}

int graph_run(const Graph *g, AVFrame **out, const AVFrame *frame)
{
    AVFrame *in;
    int ret;

    if ((ret = graph_upload(g, &in, frame)) >= 0 && (ret = graph_pass(g, out, in)) >= 0)
        ret = frame_download(out);
    av_frame_free(&in);
    return ret;
}

AVFrame *frame_new(enum AVPixelFormat format, int w, int h)
{
    AVFrame *frame = must(av_frame_alloc());

    frame->format = format;
    frame->width = w;
    frame->height = h;
    frame->pts = 0;
    if (av_frame_get_buffer(frame, 0) < 0)
        abort();
    memset(frame->buf[0]->data, 0, frame->buf[0]->size);
    return frame;
}

void frame_fill(AVFrame *frame, int x, int y, int w, int h)
{
    int pixel = av_image_get_linesize(frame->format, 1, 0);

    for (int row = y; row < y + h; row++)
        memset(frame->data[0] + row * frame->linesize[0] + x * pixel, 255, (size_t)w * pixel);
}

AVFrame *frame_with_mark(enum AVPixelFormat format, int w, int h)
{
    AVFrame *frame = frame_new(format, w, h);

    frame_fill(frame, 2, 2, 2, 2);
    return frame;
}

uint32_t frame_checksum(const AVFrame *frame)
{
    int size = av_image_get_buffer_size(frame->format, frame->width, frame->height, 1);
    uint8_t *packed = must(av_malloc(size));
    uint32_t sum;

    av_image_copy_to_buffer(packed, size, (const uint8_t *const *)frame->data, frame->linesize,
                            frame->format, frame->width, frame->height, 1);
    sum = av_adler32_update(1, packed, size);
    av_free(packed);
    for (int i = 0; i < frame->nb_side_data; i++)
        if (frame->side_data[i]->type == AV_FRAME_DATA_SEI_UNREGISTERED)
            sum = av_adler32_update(sum, frame->side_data[i]->data, frame->side_data[i]->size);
    return sum;
}

LFVRecordObject frame_object(const AVFrame *frame, int kind)
{
    LFVRecordObject object;
    LFVRecord record;

    lfv_record_find(&record, frame, kind);
    lfv_record_object(&object, &record, 0);
    return object;
}
