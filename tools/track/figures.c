/*
 * Draws the figures. Their coordinates are the video's pixels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include <libavutil/base64.h>

#include "figures.h"
#include "graph.h"
#include "text.h"

#define AS_JPEG "scale='min(iw,%d)':-1:out_range=full,format=yuvj444p"

#define CLOSE_UP_LENGTHS 7 /* bodies across a close-up */
#define CLOSE_UP_WIDTH   480
#define MOST_LABELS      60

/* The plot of a chart, within its view box. */
#define CHART_LEFT   46
#define CHART_TOP    10
#define CHART_WIDTH  460
#define CHART_HEIGHT 130

static void begin_view(AVBPrint *page, Rectangle view, const Overview *o)
{
    av_bprintf(page,
               "<figure><svg role='img' viewBox='%d %d %d %d' preserveAspectRatio='none' "
               "style='aspect-ratio:%.4f'>",
               view.x, view.y, view.w, view.h, view.w * o->aspect / view.h);
}

static Status print_image(AVBPrint *page, Rectangle view, const AVFrame *frame, const char *filters,
                          enum AVCodecID id)
{
    AVPacket *file;
    const int ret = encode_picture(&file, frame, filters, id);
    char *text;

    if (ret < 0)
        return complain(STATUS_ERROR, "A picture of the report cannot be made: %s",
                        ffmpeg_error(ret));
    text = must(av_malloc(AV_BASE64_SIZE(file->size)));
    av_base64_encode(text, AV_BASE64_SIZE(file->size), file->data, file->size);
    av_bprintf(page,
               "<image x='%d' y='%d' width='%d' height='%d' preserveAspectRatio='none' "
               "href='data:image/%s;base64,%s'/>",
               view.x, view.y, view.w, view.h, id == AV_CODEC_ID_PNG ? "png" : "jpeg", text);
    av_free(text);
    av_packet_free(&file);
    return STATUS_DONE;
}

static Status print_photo(AVBPrint *page, Rectangle view, const AVFrame *frame, const char *first,
                          int width)
{
    char *filters = text_of("%s," AS_JPEG, first, width);
    const Status status = print_image(page, view, frame, filters, AV_CODEC_ID_MJPEG);

    av_free(filters);
    return status;
}

static Rectangle whole_view(const Run *run)
{
    return (Rectangle){ 0, 0, run->judge.first.picture->width, run->judge.first.picture->height };
}

Status print_paths(AVBPrint *page, const Overview *o, const Run *run)
{
    Status status;

    begin_view(page, whole_view(run), o);
    status = print_photo(page, whole_view(run), o->paths, "null", SMALL_WIDTH);
    av_bprintf(page,
               "</svg><figcaption><b>Paths.</b> Each id has a colour.</figcaption></figure>\n");
    return status;
}

Status print_occupancy(AVBPrint *page, const Overview *o, const Run *run)
{
    begin_view(page, whole_view(run), o);
    if (print_photo(page, whole_view(run), run->judge.first.picture, "null", SMALL_WIDTH) ||
        print_image(page, whole_view(run), o->occupancy, "null", AV_CODEC_ID_PNG))
        return STATUS_ERROR;
    av_bprintf(page, "</svg><figcaption><b>Occupancy.</b> The share of the time in each cell: 0 "
                     "<span class='ramp' style='background:linear-gradient(90deg");
    for (int i = 1; i <= 16; i++)
        av_bprintf(page, ",#%08" PRIx32, colour_of_occupancy(i / 16.0));
    av_bprintf(page, ")'></span> %.2g%%</figcaption></figure>\n", fmin(100 * o->busiest, 99));
    return STATUS_DONE;
}

static Rectangle view_of(const Moment *moment, const Run *run)
{
    const Rectangle whole = whole_view(run);
    const int side = FFMAX((int)(CLOSE_UP_LENGTHS * run->judge.scene->settings.length), 96);
    const int w = FFMIN(side, whole.w), h = FFMIN(side * 3 / 4, whole.h);

    if (isnan(moment->at.x))
        return whole;
    return (Rectangle){ av_clip((int)moment->at.x - w / 2, 0, whole.w - w),
                        av_clip((int)moment->at.y - h / 2, 0, whole.h - h), w, h };
}

/* The dot is at the head. */
static void print_object(AVBPrint *page, const Row *row, Rectangle view)
{
    const double unit = view.w / 240.0, reach = row->length / 2 + unit;

    av_bprintf(page,
               "<g transform='translate(%.1f %.1f)' fill='#%06" PRIx32 "' color='#%06" PRIx32 "'>",
               row->at.x + 0.5, row->at.y + 0.5, colour_of_id(row->id), colour_of_id(row->id));
    av_bprintf(page, "<ellipse class='mark' rx='%.1f' ry='%.1f' transform='rotate(%.0f)'/>", reach,
               row->width / 2 + unit, row->angle);
    if (!isnan(row->heading))
        av_bprintf(page, "<circle cx='%.1f' r='%.1f' transform='rotate(%.0f)'/>", reach, 2.5 * unit,
                   row->heading);
    av_bprintf(page,
               "<text class='id' x='%.1f' y='%.1f' font-size='%.1f' stroke-width='%.1f'>%" PRId64
               "</text></g>",
               0.7 * reach, -0.7 * reach, 11 * unit, 2 * unit, row->id);
}

static Status print_objects(AVBPrint *page, const Moment *moment, const Run *run, Rectangle view)
{
    Row *rows = must(av_malloc_array(moment->nb_rows + 1, sizeof(*rows)));
    const Status status = rows_read(&run->rows, rows, moment->first_row, moment->nb_rows);
    int nb_labels = 0;

    for (const Row *row = rows; !status && row < rows + moment->nb_rows && nb_labels < MOST_LABELS;
         row++) {
        if (row->at.x < view.x || row->at.y < view.y || row->at.x > view.x + view.w ||
            row->at.y > view.y + view.h)
            continue;
        print_object(page, row, view);
        nb_labels++;
    }
    av_free(rows);
    return status;
}

Status print_moment(AVBPrint *page, const Moment *moment, int is_ringed, const Overview *o,
                    const Run *run)
{
    const Rectangle view = view_of(moment, run);
    char crop[96];

    snprintf(crop, sizeof(crop), "crop=%d:%d:%d:%d:exact=1", view.w, view.h, view.x, view.y);
    begin_view(page, view, o);
    if (print_photo(page, view, moment->picture, crop, CLOSE_UP_WIDTH) ||
        print_objects(page, moment, run, view))
        return STATUS_ERROR;
    if (is_ringed && !isnan(moment->at.x))
        av_bprintf(page, "<circle class='mark ring' cx='%.1f' cy='%.1f' r='%.1f'/>",
                   moment->at.x + 0.5, moment->at.y + 0.5, view.w / 7.0);
    av_bprintf(page, "</svg><figcaption>Frame %" PRId64, moment->frame);
    if (!run->is_untimed)
        av_bprintf(page, ", at %.2f s", moment->time);
    av_bprintf(page, "</figcaption></figure>\n");
    return STATUS_DONE;
}

/* 1, 2 or 5 times a power of ten, of which about four cover the range. */
static double tick_for(double range)
{
    const double power = pow(10, floor(log10(range / 4))), first_digit = range / 4 / power;

    return power * (first_digit > 5 ? 10 : first_digit > 2 ? 5 : first_digit > 1 ? 2 : 1);
}

static void print_axes(AVBPrint *page, const Chart *c, double top, double tick)
{
    const double x_tick = tick_for((c->to - c->from) / 1.5);

    for (int i = 0; i * tick <= top * 1.001; i++) {
        const double y = CHART_TOP + CHART_HEIGHT * (1 - i * tick / top);

        av_bprintf(
            page,
            "<path class='grid' d='M%d %.1fh%d'/><text x='%d' y='%.1f' text-anchor='end'>%g</text>",
            CHART_LEFT, y, CHART_WIDTH, CHART_LEFT - 5, y + 4, i * tick);
    }
    for (int64_t i = (int64_t)ceil(c->from / x_tick); (double)i * x_tick <= c->to; i++)
        av_bprintf(page, "<text x='%.1f' y='%d' text-anchor='middle'>%g</text>",
                   CHART_LEFT + CHART_WIDTH * ((double)i * x_tick - c->from) / (c->to - c->from),
                   CHART_TOP + CHART_HEIGHT + 15, (double)i * x_tick);
    av_bprintf(page, "<text x='%d' y='%d' text-anchor='middle'>%s</text>",
               CHART_LEFT + CHART_WIDTH / 2, CHART_TOP + CHART_HEIGHT + 31, c->x_label);
}

void print_chart(AVBPrint *page, const Chart *c)
{
    double top = 0, tick;

    for (int i = 0; i < c->count; i++)
        top = fmax(top, c->values[i]);
    tick = tick_for(top = top ? top : 1);
    top = ceil(top / tick) * tick;
    av_bprintf(page, "<figure><svg class='chart' role='img' viewBox='0 0 %d %d'>",
               CHART_LEFT + CHART_WIDTH + 14, CHART_TOP + CHART_HEIGHT + 36);
    print_axes(page, c, top, tick);
    av_bprintf(page, "<path class='line' d='");
    for (int i = 0; i < c->count; i++)
        if (!isnan(c->values[i]))
            av_bprintf(page, "%c%.1f %.1f", i && !isnan(c->values[i - 1]) ? 'L' : 'M',
                       CHART_LEFT + CHART_WIDTH * (i + 0.5) / c->count,
                       CHART_TOP + CHART_HEIGHT * (1 - c->values[i] / top));
    av_bprintf(page, "'/></svg><figcaption>%s</figcaption></figure>\n", c->title);
}
