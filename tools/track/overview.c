/*
 * Makes the overview in one pass over the rows.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include <libavutil/intreadwrite.h>

#include "vision/base/exact.h"
#include "vision/draw/stroke.h"
#include "graph.h"
#include "overview.h"
#include "text.h"

#define PATHS_WIDTH 1600 /* at most */
#define CELLS       64   /* of the occupancy, along the longer side */
#define LONGEST_GAP 11   /* frames that a path is drawn across */

/* As in the summary, a step counts once the object is a pixel from where the last one ended. */
typedef struct Walk {
    LFVPoint anchor;
    double time;
} Walk;

typedef struct Maker {
    Overview *overview;
    const Run *run;
    int w, h;
    double cells[CELLS * CELLS];
    ById walks;
} Maker;

uint32_t colour_of_id(int64_t id)
{
    uint32_t colour = 0;

    for (int primary = 0; primary < 3; primary++) {
        double x, y;

        lfv_unit_vector(0.381966 * (double)id - primary / 3.0, &x, &y);
        colour = colour << 8 | av_clip_uint8((int)(128 + 160 * x));
    }
    return colour;
}

/* From a clear purple through red to yellow. The root lets places that were visited briefly show.
 */
uint32_t colour_of_occupancy(double share)
{
    const double v = sqrt(share);

    return (uint32_t)av_clip_uint8((int)(110 + 330 * v)) << 24 |
           av_clip_uint8((int)(-60 + 310 * v)) << 16 | av_clip_uint8((int)(190 - 330 * v)) << 8 |
           (share ? av_clip_uint8((int)(110 + 330 * v)) : 0);
}

static void draw_step(const Maker *m, const Row *row)
{
    AVFrame *canvas = m->overview->paths;
    const double scale = (double)canvas->width / m->w;
    const LFVStroke stroke = { (int16_t)((row->at.x - row->dx + 0.5) * scale),
                               (int16_t)((row->at.y - row->dy + 0.5) * scale),
                               (int16_t)((row->at.x + 0.5) * scale),
                               (int16_t)((row->at.y + 0.5) * scale) };
    const int thickness = canvas->width < PATHS_WIDTH / 3 ? 1 : 2;
    const uint32_t colour = colour_of_id(row->id);

    for (int step = 0; step <= lfv_stroke_steps(stroke); step++) {
        for (int edge = 0; edge < 2; edge++) {
            const LFVPatch patch =
                lfv_stroke_edge(stroke, step, edge, thickness, canvas->width, canvas->height);

            for (ptrdiff_t y = patch.y0; y < patch.y1; y++)
                for (ptrdiff_t x = patch.x0; x < patch.x1; x++)
                    AV_WB24(canvas->data[0] + y * canvas->linesize[0] + 3 * x, colour);
        }
    }
}

static Interval *interval_of(const Maker *m, int64_t frame)
{
    return &m->overview->intervals[frame * m->overview->nb_intervals / m->run->judge.nb_frames];
}

static void add_row(void *maker, Row *row)
{
    Maker *m = maker;
    const AVFrame *occupancy = m->overview->occupancy;
    const double time = m->run->is_untimed ? (double)row->frame : row->time;
    Interval *interval = interval_of(m, row->frame);
    Walk *walk = by_id(&m->walks, row->id, sizeof(*walk));
    const double dx = (row->at.x - walk->anchor.x) * m->overview->aspect,
                 dy = row->at.y - walk->anchor.y;
    const double step = sqrt(dx * dx + dy * dy);

    m->cells[(int)((row->at.y + 0.5) * occupancy->height / m->h) * CELLS +
             (int)((row->at.x + 0.5) * occupancy->width / m->w)]++;
    interval->nb_rows++;
    interval->duration += row->gap ? time - walk->time : 0;
    interval->distance += row->gap && step >= 1 ? step : 0;
    *walk = (Walk){ !row->gap || step >= 1 ? row->at : walk->anchor, time };
    if (row->gap && row->gap <= LONGEST_GAP)
        draw_step(m, row);
}

static AVFrame *new_occupancy(int w, int h)
{
    AVFrame *frame = must(av_frame_alloc());

    frame->format = AV_PIX_FMT_RGBA;
    frame->width = FFMAX(CELLS * w / FFMAX(w, h), 1);
    frame->height = FFMAX(CELLS * h / FFMAX(w, h), 1);
    frame->pts = 0;
    must(av_frame_get_buffer(frame, 0) < 0 ? NULL : frame);
    return frame;
}

static void paint_occupancy(const Maker *m)
{
    AVFrame *frame = m->overview->occupancy;
    double most = 1;

    for (int i = 0; i < CELLS * CELLS; i++)
        most = fmax(most, m->cells[i]);
    for (ptrdiff_t y = 0; y < frame->height; y++)
        for (ptrdiff_t x = 0; x < frame->width; x++)
            AV_WB32(frame->data[0] + y * frame->linesize[0] + 4 * x,
                    colour_of_occupancy(m->cells[y * CELLS + x] / most));
    m->overview->busiest = most / (double)FFMAX(m->run->rows.count, 1);
}

Status overview_make(Overview *o, const Run *run)
{
    const AVFrame *first = run->judge.first.picture;
    const int shrink = (first->width + PATHS_WIDTH - 1) / PATHS_WIDTH;
    char *filters = text_of("scale=%d:%d,format=rgb24", (first->width + shrink - 1) / shrink,
                            (first->height + shrink - 1) / shrink);
    Maker m = { o, run, first->width, first->height };
    Status status;
    int ret;

    *o = (Overview){ .occupancy = new_occupancy(m.w, m.h),
                     .nb_intervals = (int)FFMIN(run->judge.nb_frames, MAX_INTERVALS),
                     .aspect = first->sample_aspect_ratio.num > 0
                                   ? av_q2d(first->sample_aspect_ratio)
                                   : 1 };
    ret = filter_frame(&o->paths, first, filters);
    av_free(filters);
    if (ret < 0 || (ret = av_frame_make_writable(o->paths)) < 0)
        return complain(STATUS_ERROR, "The paths cannot be drawn: %s", ffmpeg_error(ret));
    for (int64_t frame = 0; frame < run->judge.nb_frames; frame++)
        interval_of(&m, frame)->nb_frames++;
    status = rows_visit(&run->rows, 0, add_row, &m);
    paint_occupancy(&m);
    by_id_free(&m.walks);
    return status;
}

void overview_free(Overview *o)
{
    av_frame_free(&o->paths);
    av_frame_free(&o->occupancy);
}
