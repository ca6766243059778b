/*
 * Takes the sample. A long video has enough keyframes for that, and nothing else of it is decoded.
 * It is always decoded by the CPU, so the settings cannot depend on the device.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <stdlib.h>

#include <libavutil/pixdesc.h>

#include "graph.h"
#include "sampling.h"
#include "text.h"

/* Large pictures get a smaller sample, for the sake of time and memory. */
#define SAMPLE_PIXELS    100000000
#define SMALLEST_ROOM    12
#define ENOUGH_KEYFRAMES 16
#define FEWEST_FRAMES    3

/* Frames as they come from the decoder. */
typedef struct Frames {
    AVFrame *list[MAX_SAMPLE_SIZE + 1];
    int count;
    int64_t nb_decoded;
} Frames;

void print_source(AVBPrint *graph, const char *video, const Options *o, const char *suffix)
{
    av_bprintf(graph, "decode%s=filename=", suffix);
    print_path_in_graph(graph, video);
    if (o->start)
        av_bprintf(graph, ":start=%.6f", (double)o->start / AV_TIME_BASE);
    if (o->duration)
        av_bprintf(graph, ":duration=%.6f", (double)o->duration / AV_TIME_BASE);
    if (o->rate.num)
        av_bprintf(graph, ":rate=%d/%d", o->rate.num, o->rate.den);
    if (o->channel)
        av_bprintf(graph, ":channel=%d", o->channel);
    if (o->slice)
        av_bprintf(graph, ":slice=%d", o->slice);
    if (o->position)
        av_bprintf(graph, ":position=%d", o->position);
    if (o->ignore_errors)
        av_bprintf(graph, ":ignore_errors=1");
}

static void keep_every_other(Frames *f)
{
    for (int i = 0; i < f->count; i++) {
        if (i % 2)
            av_frame_free(&f->list[i]);
        else
            f->list[i / 2] = f->list[i];
    }
    f->count = (f->count + 1) / 2;
}

static void frames_free(Frames *f)
{
    while (f->count)
        av_frame_free(&f->list[--f->count]);
    f->nb_decoded = 0;
}

/* Keeps at most so many frames at even steps, from a source with these further options or filters.
 */
static int read_frames(Frames *f, int room, const char *video, const Options *o, const char *more)
{
    AVFrame *frame = must(av_frame_alloc());
    AVFilterGraph *graph;
    AVBPrint text;
    char *description;
    int ret;

    frames_free(f);
    text_begin(&text);
    print_source(&text, video, o, "");
    av_bprintf(&text, "%s,buffersink@out", more);
    ret = graph_open(&graph, description = text_end(&text), NULL);
    for (int64_t step = 1;
         ret >= 0 && (ret = av_buffersink_get_frame(graph_sink(graph, "out"), frame)) >= 0;) {
        if (f->nb_decoded++ % step == 0)
            f->list[f->count++] = must(av_frame_clone(frame));
        av_frame_unref(frame);
        if (f->count > room) {
            keep_every_other(f);
            step *= 2;
        }
    }
    av_frame_free(&frame);
    avfilter_graph_free(&graph);
    av_free(description);
    return ret == AVERROR_EOF && f->count ? 0 : ret;
}

/* Returns the number of all frames, or 0 if the keyframes are too few to stand for them. */
static int64_t read_keyframes(Frames *f, int room, const char *video, const Options *o)
{
    const AVDictionaryEntry *total;
    char option[32];
    int64_t nb_frames;
    int ret;

    snprintf(option, sizeof(option), ":keyframes=%d", room);
    if ((ret = read_frames(f, room, video, o, option)) < 0) {
        ffmpeg_error(ret);
        return 0;
    }
    total = av_dict_get(f->list[0]->metadata, "lavfi.decode.frames", NULL, 0);
    nb_frames = total ? strtoll(total->value, NULL, 10) : 0;
    return f->count >= FFMIN3(ENOUGH_KEYFRAMES, room / 2, nb_frames) ? nb_frames : 0;
}

/* The sample's values fill half of the levels, which leaves room for those of other frames. */
static void plan_floats(Sample *s, const Frames *f)
{
    double lowest = 0, highest = 0;

    for (int i = 0; i < f->count; i++) {
        for (ptrdiff_t y = 0; y < f->list[i]->height; y++) {
            const float *row = (const float *)(f->list[i]->data[0] + y * f->list[i]->linesize[0]);

            for (int x = 0; x < f->list[i]->width; x++) {
                lowest = isfinite(row[x]) ? FFMIN(lowest, row[x]) : lowest;
                highest = isfinite(row[x]) ? FFMAX(highest, row[x]) : highest;
            }
        }
    }
    s->scale = highest > lowest ? ldexp(1, ilogb(32768 / (highest - lowest))) : 1;
    s->offset = ceil(-2 * lowest * s->scale);
    snprintf(s->to_gray, sizeof(s->to_gray), "gray16le:scale=%.17g:offset=%.0f:clip=1", s->scale,
             s->offset);
}

static void plan_gray(Sample *s, const Frames *f)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(f->list[0]->format);
    const int depth =
        desc->flags & AV_PIX_FMT_FLAG_BAYER ? av_get_bits_per_pixel(desc) : desc->comp->depth;

    s->suits_gpu = depth <= 8 || !(desc->flags & AV_PIX_FMT_FLAG_RGB || desc->nb_components == 2);
    if (desc->flags & AV_PIX_FMT_FLAG_FLOAT && f->list[0]->format == AV_PIX_FMT_GRAYF32) {
        plan_floats(s, f);
        return;
    }
    s->scale = depth <= 8 ? 1 : 65535.0 / ((1 << FFMIN(depth, 16)) - 1);
    snprintf(s->to_gray, sizeof(s->to_gray), "%s:range=full", depth <= 8 ? "gray" : "gray16le");
}

static Status turn_gray(Sample *s, const Frames *f, const char *video)
{
    char filter[sizeof(s->to_gray) + 16];

    plan_gray(s, f);
    snprintf(filter, sizeof(filter), "convert=%s", s->to_gray);
    for (const AVFrame *first = f->list[0]; s->count < f->count; s->count++) {
        const AVFrame *frame = f->list[s->count];
        AVFrame *gray;
        int ret;

        if (frame->width != first->width || frame->height != first->height)
            return complain(STATUS_ERROR,
                            "'%s' changes its size from %dx%d to %dx%d. Take one part with --start "
                            "and --duration.",
                            video, first->width, first->height, frame->width, frame->height);
        if ((ret = filter_frame(&gray, frame, filter)) < 0)
            return complain(STATUS_ERROR, "'%s': %s", video, ffmpeg_error(ret));
        s->pictures[s->count] = picture_of_frame(gray);
        av_frame_free(&gray);
    }
    return STATUS_DONE;
}

Status sample_take(Sample *s, const char *video, const Options *o)
{
    Frames f = { 0 };
    Status status;
    int ret = read_frames(&f, 1, video, o, ":jobs=1,trim=end_frame=1");

    *s = (Sample){ 0 };
    if (ret >= 0) {
        const int room = av_clip(SAMPLE_PIXELS / (f.list[0]->width * f.list[0]->height),
                                 SMALLEST_ROOM, MAX_SAMPLE_SIZE);

        if (!(s->nb_frames = read_keyframes(&f, room, video, o))) {
            ret = read_frames(&f, room, video, o, "");
            s->nb_frames = f.nb_decoded;
        }
    }
    if (ret < 0)
        status = complain(STATUS_ERROR, "'%s' cannot be read. %s", video, ffmpeg_error(ret));
    else if (f.count < FEWEST_FRAMES)
        status = complain(STATUS_NOTHING_FOUND,
                          "In '%s', nothing convincing was found: there are fewer than %d frames.",
                          video, FEWEST_FRAMES);
    else
        status = turn_gray(s, &f, video);
    frames_free(&f);
    return status;
}

void sample_free(Sample *s)
{
    while (s->count)
        picture_free(&s->pictures[--s->count]);
}
