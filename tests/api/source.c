/*
 * Graphs that begin with a source of their own.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <libavfilter/buffersink.h>
#include <libavutil/avstring.h>
#include <libavutil/bprint.h>
#include <libavutil/mem.h>

#include "source.h"

int take_frames_of(Frames *frames, int most, const char *format, ...)
{
    AVFilterGraph *graph = must(avfilter_graph_alloc());
    AVFrame *frame = must(av_frame_alloc());
    AVBPrint text;
    va_list args;
    int ret;

    av_bprint_init(&text, 0, AV_BPRINT_SIZE_UNLIMITED);
    va_start(args, format);
    av_vbprintf(&text, format, args);
    va_end(args);
    av_bprintf(&text, ",buffersink@out");
    frames->count = 0;
    if ((ret = avfilter_graph_parse_ptr(graph, text.str, NULL, NULL, NULL)) >= 0)
        ret = avfilter_graph_config(graph, NULL);
    while (ret >= 0 && frames->count < most &&
           (ret = av_buffersink_get_frame(avfilter_graph_get_filter(graph, "buffersink@out"),
                                          frame)) >= 0) {
        frames->checksum[frames->count++] = frame_checksum(frame) + (uint32_t)frame->pts;
        av_frame_unref(frame);
    }
    avfilter_graph_free(&graph);
    av_frame_free(&frame);
    av_bprint_finalize(&text, NULL);
    return ret;
}

int is_start_of(const Frames *frames, const Frames *all)
{
    return frames->count <= all->count &&
           !memcmp(frames->checksum, all->checksum, frames->count * sizeof(*all->checksum));
}

const char *write_raw_clip(int count)
{
    FILE *file = must(fopen("clip.gray", "wb"));

    for (int i = 0; i < count * 16 * 16; i++)
        fputc(i * i % 251, file);
    fclose(file);
    return "clip.gray:f=rawvideo:format_opts='video_size=16x16\\:pixel_format=gray'";
}

const char *data_file(const char *name)
{
    static char path[4096];

    snprintf(path, sizeof(path), "%s/tests/data/%s", (char *)must(getenv("PROJECT")), name);
    return path;
}
