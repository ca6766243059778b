/*
 * Filter graphs and single pictures, through FFmpeg's libraries. These return FFmpeg's error codes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_GRAPH_H
#define LFV_TOOLS_TRACK_GRAPH_H

#include <libavcodec/avcodec.h>
#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>

/**
 * Builds a graph, which the caller frees even if this fails. Each output ends in buffersink@NAME.
 * @param device the GPU for its CUDA filters, or NULL
 */
int graph_open(AVFilterGraph **graph, const char *text, AVBufferRef *device);

AVFilterContext *graph_sink(AVFilterGraph *graph, const char *name);

/** Sends one frame through a chain of filters, after bringing it from the GPU if it is there. */
int filter_frame(AVFrame **result, const AVFrame *frame, const char *filters);

/** Sets up an encoder for frames like this one. The caller opens it. */
AVCodecContext *encoder_for(const AVCodec *codec, const AVFrame *frame);

/** Makes a PNG or a JPEG file of a frame, after filters that give it a format for that codec. */
int encode_picture(AVPacket **file, const AVFrame *frame, const char *filters, enum AVCodecID id);

#endif /* LFV_TOOLS_TRACK_GRAPH_H */
