/*
 * Filter graphs and single pictures.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <libavfilter/buffersrc.h>

#include "graph.h"
#include "text.h"

#define JPEG_QUANTIZER 3

int graph_open(AVFilterGraph **graph, const char *text, AVBufferRef *device)
{
    const int ret =
        avfilter_graph_parse_ptr(*graph = must(avfilter_graph_alloc()), text, NULL, NULL, NULL);

    for (unsigned i = 0; ret >= 0 && device && i < (*graph)->nb_filters; i++)
        (*graph)->filters[i]->hw_device_ctx = must(av_buffer_ref(device));
    return ret < 0 ? ret : avfilter_graph_config(*graph, NULL);
}

AVFilterContext *graph_sink(AVFilterGraph *graph, const char *name)
{
    char instance[64];

    snprintf(instance, sizeof(instance), "buffersink@%s", name);
    return avfilter_graph_get_filter(graph, instance);
}

static int init_source(AVFilterContext *source, const AVFrame *frame)
{
    AVBufferSrcParameters *par = must(av_buffersrc_parameters_alloc());
    int ret;

    par->format = frame->format;
    par->width = frame->width;
    par->height = frame->height;
    par->sample_aspect_ratio = frame->sample_aspect_ratio;
    par->color_space = frame->colorspace;
    par->color_range = frame->color_range;
    par->hw_frames_ctx = frame->hw_frames_ctx;
    par->time_base = AV_TIME_BASE_Q;
    ret = av_buffersrc_parameters_set(source, par);
    av_free(par);
    return ret < 0 ? ret : avfilter_init_str(source, NULL);
}

int filter_frame(AVFrame **result, const AVFrame *frame, const char *filters)
{
    AVFilterGraph *graph = must(avfilter_graph_alloc());
    AVFilterContext *source =
        must(avfilter_graph_alloc_filter(graph, avfilter_get_by_name("buffer"), "in"));
    AVFilterInOut *open = must(avfilter_inout_alloc());
    char *text =
        text_of("%s%s,buffersink@out", frame->hw_frames_ctx ? "download_cuda," : "", filters);
    int ret;

    *open = (AVFilterInOut){ .name = text_of("in"), .filter_ctx = source };
    *result = must(av_frame_alloc());
    if ((ret = init_source(source, frame)) < 0 ||
        (ret = avfilter_graph_parse_ptr(graph, text, NULL, &open, NULL)) < 0 ||
        (ret = avfilter_graph_config(graph, NULL)) < 0 ||
        (ret = av_buffersrc_write_frame(source, frame)) < 0 ||
        (ret = av_buffersrc_write_frame(source, NULL)) < 0 ||
        (ret = av_buffersink_get_frame(graph_sink(graph, "out"), *result)) < 0)
        av_frame_free(result);
    avfilter_inout_free(&open);
    avfilter_graph_free(&graph);
    av_free(text);
    return ret;
}

AVCodecContext *encoder_for(const AVCodec *codec, const AVFrame *frame)
{
    AVCodecContext *encoder = must(avcodec_alloc_context3(codec));

    encoder->width = frame->width;
    encoder->height = frame->height;
    encoder->pix_fmt = frame->format;
    encoder->sample_aspect_ratio = frame->sample_aspect_ratio;
    encoder->color_range = frame->color_range;
    encoder->colorspace = frame->colorspace;
    encoder->time_base = (AVRational){ 1, 1 };
    return encoder;
}

int encode_picture(AVPacket **file, const AVFrame *frame, const char *filters, enum AVCodecID id)
{
    AVCodecContext *encoder;
    AVFrame *filtered;
    int ret = filter_frame(&filtered, frame, filters);

    *file = NULL;
    if (ret < 0)
        return ret;
    *file = must(av_packet_alloc());
    encoder = encoder_for(avcodec_find_encoder(id), filtered);
    encoder->flags |= AV_CODEC_FLAG_QSCALE | AV_CODEC_FLAG_BITEXACT;
    encoder->global_quality = filtered->quality = JPEG_QUANTIZER * FF_QP2LAMBDA;
    encoder->compression_level = 1;
    if ((ret = avcodec_open2(encoder, NULL, NULL)) < 0 ||
        (ret = avcodec_send_frame(encoder, filtered)) < 0 ||
        (ret = avcodec_receive_packet(encoder, *file)) < 0)
        av_packet_free(file);
    avcodec_free_context(&encoder);
    av_frame_free(&filtered);
    return ret;
}
