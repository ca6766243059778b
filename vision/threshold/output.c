/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The mask or the preview of a measurement. A chroma sample goes by the first pixel that it serves.
 */

#include "output.h"

#define PIECE 256

typedef struct Pass {
    const LFVSelection *sel;
    const LFVJob *job;
    LFVThreshold threshold;
    const LFVBitmap *kept;
} Pass;

static int preview_target(const LFVFormat *fmt, int component, int shade)
{
    static const int red_in_yuv[] = { [LFV_Y] = 81, [LFV_U] = 90, [LFV_V] = 240 };

    if (shade < LFV_SHADE_KEPT)
        return shade == LFV_SHADE_PLAIN ? LFV_AS_IT_IS : lfv_black(fmt, component);
    if (fmt->rgb)
        return component == LFV_R ? lfv_max_value(fmt) : 0;
    if (lfv_channels(fmt, 1, 1 << LFV_U | 1 << LFV_V))
        return red_in_yuv[component] << (fmt->depth - 8);
    return shade == LFV_SHADE_KEPT ? lfv_max_value(fmt) : 0;
}

static int mask_target(const LFVFormat *fmt, int component, int shade)
{
    const int black = lfv_black(fmt, component);

    return black || shade < LFV_SHADE_KEPT ? black : lfv_max_value(fmt);
}

void lfv_output_plan(LFVTask *task, LFVSelection *sel, int output)
{
    const LFVFormat *fmt = &task->in->fmt;

    task->nb_outputs = output != LFV_OUTPUT_PICTURE;
    sel->shading.halfway = output == LFV_OUTPUT_PREVIEW;
    for (int p = 0; p < fmt->nb_planes; p++)
        for (int c = 0; c < fmt->plane[p].channels; c++)
            for (int shade = 0; shade < LFV_NB_SHADES && fmt->plane[p].component[c] < LFV_A;
                 shade++)
                sel->shading.target[p][shade][c] =
                    (sel->shading.halfway ? preview_target
                                          : mask_target)(fmt, fmt->plane[p].component[c], shade);
}

static void shade_plane(const LFVTask *task, const Pass *pass, int p, int row,
                        const uint32_t *shades)
{
    const LFVFormat *fmt = &task->in->fmt;
    const LFVShading *shading = &pass->sel->shading;
    const LFVExtent e = lfv_task_extent(task, p);
    const int channels = fmt->plane[p].channels, log2_w = fmt->plane[p].log2_w;
    const uint8_t *src = lfv_row(pass->job->src, p, row);
    uint8_t *dst = lfv_row(pass->job->dst, p, row);
    uint32_t levels[4 * PIECE];

    for (int first = 0; first < e.w; first += PIECE) {
        const int n = LFV_MIN(PIECE, e.w - first);

        lfv_read_levels(fmt, levels, src + first * e.pixel, n * channels);
        for (int i = 0; i < n; i++)
            for (int c = 0; c < channels; c++)
                levels[i * channels + c] = lfv_shade_level(
                    levels[i * channels + c], shading->target[p][shades[(first + i) << log2_w]][c],
                    shading->halfway);
        lfv_write_levels(fmt, dst + first * e.pixel, levels, n * channels);
    }
    lfv_copy_other_channels(fmt, p, lfv_channels(fmt, p, LFV_COLOR_PLANES), dst, src, e.w);
}

static void shade_rows(LFVTask *task, const void *arg, int index, int count)
{
    const Pass *pass = arg;
    const LFVFormat *fmt = &task->in->fmt;
    const int end = lfv_slice_start(task->in->h, index + 1, count);

    for (int y = lfv_slice_start(task->in->h, index, count); y < end; y++) {
        const LFVSpan span = pass->sel->roi.spans[y];
        uint32_t *line = lfv_selection_row(task, pass->sel, pass->job->src, y, index);

        for (int x = 0; x < task->in->w; x++)
            line[x] = lfv_shade(x >= span.x0 && x < span.x1 && line[x] != LFV_OUTSIDE,
                                pass->kept ? lfv_bitmap_get(pass->kept, x, y)
                                           : ((int)line[x] ^ pass->threshold.flip) >=
                                                 pass->threshold.lowest,
                                x, y);
        for (int p = 0; p < fmt->nb_planes; p++)
            if (y % (1 << fmt->plane[p].log2_h) == 0)
                shade_plane(task, pass, p, y >> fmt->plane[p].log2_h, line);
    }
}

void lfv_output_write(LFVTask *task, const LFVSelection *sel, const LFVJob *job,
                      LFVThreshold threshold, const LFVBitmap *kept)
{
    if (task->nb_outputs)
        lfv_task_slices(task, shade_rows, &(Pass){ sel, job, threshold, kept });
}
