/*
 * Runs FFmpeg's own filters on a frame, in a graph of their own.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/avstring.h"
#include "libavutil/mem.h"

#include "buffersink.h"
#include "buffersrc.h"
#include "transfer.h"

void ff_lfv_stock_uninit(LFVStockChain *chain)
{
    avfilter_graph_free(&chain->graph);
    av_freep(&chain->description);
}

static int build(LFVStockChain *chain, const char *description)
{
    int ret;

    if (!(chain->graph = avfilter_graph_alloc()))
        return AVERROR(ENOMEM);
    chain->graph->nb_threads = 1;
    if ((ret = avfilter_graph_parse_ptr(chain->graph, description, NULL, NULL, NULL)) < 0)
        return ret;
    chain->source = chain->graph->filters[0];
    chain->sink = chain->graph->filters[chain->graph->nb_filters - 1];
    return avfilter_graph_config(chain->graph, NULL);
}

int ff_lfv_stock_filter(LFVStockChain *chain, AVFrame *frame, const char *filters)
{
    char *description = av_asprintf(
        "buffer=video_size=%dx%d:pix_fmt=%d:colorspace=%d:range=%d:time_base=1,%s,"
        "buffersink",
        frame->width, frame->height, frame->format, frame->colorspace, frame->color_range, filters);
    const int64_t pts = frame->pts, duration = frame->duration;
    int ret = description ? 0 : AVERROR(ENOMEM);

    if (ret >= 0 && (!chain->description || strcmp(description, chain->description) != 0)) {
        ff_lfv_stock_uninit(chain);
        if ((ret = build(chain, description)) >= 0)
            FFSWAP(char *, description, chain->description);
    }
    av_free(description);
    if (ret < 0 || (ret = av_buffersrc_add_frame(chain->source, frame)) < 0 ||
        (ret = av_buffersink_get_frame(chain->sink, frame)) < 0)
        return ret;
    frame->pts = pts;
    frame->duration = duration;
    return 0;
}
