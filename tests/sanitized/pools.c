/*
 * A CUDA filter that makes frames takes them from its own pool, and does so while disabled too.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include <libavfilter/buffersink.h>

#include "tests.h"

static int is_valid(const Graph *g, const char *example, const AVFrame *out)
{
    const AVFilterContext *last = g->sink->inputs[0]->src;
    const AVBufferRef *pool =
        last->filter->flags & AVFILTER_FLAG_METADATA_ONLY && !strstr(example, "output=")
            ? g->pool
            : av_buffersink_get_hw_frames_ctx(g->sink);

    return out->data[0] && out->hw_frames_ctx->data == pool->data;
}

static int behind_a_decoder(const Suite *suite, const char *example)
{
    const LFVStandIn *driver = reset_driver(0);
    AVFrame *frame = frame_with_mark(AV_PIX_FMT_NV12, 32, 24), *in = NULL, *out = NULL;
    AVBufferRef *device = NULL;
    Graph g = { 0 };
    int good = av_hwdevice_ctx_create(&device, AV_HWDEVICE_TYPE_CUDA, NULL, NULL, 0) >= 0 &&
               graph_open_as_decoder(&g, example, frame, device) >= 0 &&
               graph_upload(&g, &in, frame) >= 0;

    for (int n = 0; good && n < 3; n++) {
        AVFilterContext *last = g.sink->inputs[0]->src;

        if (last->filter->flags & AVFILTER_FLAG_SUPPORT_TIMELINE)
            good = avfilter_process_command(last, "enable", n == 1 ? "0" : "1", NULL, 0, 0) >= 0;
        in->pts = n;
        good = good && graph_pass(&g, &out, in) >= 0 && is_valid(&g, example, out) &&
               out->pts == n && frame_download(&out) >= 0;
    }
    av_frame_free(&frame);
    av_frame_free(&in);
    av_frame_free(&out);
    graph_close(&g);
    av_buffer_unref(&device);
    return !good || driver->misuses || driver->objects;
}

int test_own_pools(void)
{
    return for_each_example(behind_a_decoder);
}
