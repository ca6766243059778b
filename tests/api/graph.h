/*
 * A filter graph, driven as an application drives it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TESTS_API_GRAPH_H
#define LFV_TESTS_API_GRAPH_H

#include <libavfilter/avfilter.h>
#include <libavutil/hwcontext.h>

#include "libavfilter/lavfi_vision.h"
#include "tests/check.h"

#define OK(call) EXPECT((call) >= 0, "%s failed", #call)

typedef struct Graph {
    AVFilterGraph *graph;
    AVFilterContext *source, *sink;
    AVBufferRef *pool; ///< NULL for software frames
} Graph;

/**
 * Builds a graph for frames like this one. It must be closed even if this fails.
 * @param text   in which % stands for _cuda if there is a device, and else for nothing
 * @param device may be NULL
 */
int graph_open(Graph *g, const char *text, const AVFrame *like, AVBufferRef *device);

/** The same, but the source is configured with a pool that holds no memory, as NVDEC's does. */
int graph_open_as_decoder(Graph *g, const char *text, const AVFrame *like, AVBufferRef *device);

void graph_close(Graph *g);

/** Makes a frame of the graph's kind from a software frame. */
int graph_upload(const Graph *g, AVFrame **out, const AVFrame *frame);

/** Passes a frame of the graph's kind through, and keeps it. */
int graph_pass(const Graph *g, AVFrame **out, AVFrame *in);

/** Replaces a frame by a software frame. */
int frame_download(AVFrame **frame);

/** All three. */
int graph_run(const Graph *g, AVFrame **out, const AVFrame *frame);

/** A software frame whose bytes are all 0. */
AVFrame *frame_new(enum AVPixelFormat format, int w, int h);

/** The same with a small white square near its corner, since a template must not be flat. */
AVFrame *frame_with_mark(enum AVPixelFormat format, int w, int h);

/** Sets a rectangle of the first plane to bytes of 255. */
void frame_fill(AVFrame *frame, int x, int y, int w, int h);

/** Of the pixels of a software frame, and of its records. */
uint32_t frame_checksum(const AVFrame *frame);

/** The first object of a record; its area is 0 if there is none. */
LFVRecordObject frame_object(const AVFrame *frame, int kind);

/** A graph with branches, and many kinds of filter. */
extern const char long_graph[];

#endif /* LFV_TESTS_API_GRAPH_H */
