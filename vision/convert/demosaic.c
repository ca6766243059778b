/*
 * From a Bayer mosaic to RGB or gray: the plan, and the C path. The picture is mirrored at its
 * edges, which keeps the pattern of colours.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <string.h>

#include "vision/base/border.h"
#include "colorspace.h"
#include "convert.h"
#include "malvar.h"

#define REACH 2
#define SIDE  (2 * REACH + 1)

/* A slice's scratch is rows of 16-bit levels: those of the mosaic in a ring, and then these. */
enum {
    ROW_COMPONENTS = SIDE, ///< green, blue, red and alpha
    NB_ROWS = ROW_COMPONENTS + 4,
};

static ptrdiff_t row_pitch(const LFVTask *task)
{
    return LFV_ALIGN(task->in->w + 2 * REACH, 32);
}

static int is_gray_of_same_size(const LFVFormat *out, const LFVFormat *in)
{
    return !out->rgb && out->nb_planes == 1 && out->plane->channels == 1 &&
           out->bytes == in->bytes && !out->shift && !out->swapped;
}

/* Takes the terms from the plan that a picture of planar RGB would have. */
static int plan_gray(LFVTask *task, const LFVConvertParams *par)
{
    LFVConvertPlan *plan = task->plan;
    const LFVConvertPlane *terms = plan->plane;
    LFVTask from_rgb = *task;
    int ret;

    from_rgb.in->fmt = lfv_planar_format(task->in->fmt.depth, 1, 3);
    from_rgb.in->color = lfv_output_color(task->in, &from_rgb.in->fmt, par->matrix, par->range);
    if ((ret = lfv_convert_plan(&from_rgb, par)) < 0) {
        task->error = from_rgb.error;
        return ret;
    }
    plan->gray = (LFVMosaicGray){ .bias = terms->channel->bias,
                                  .fraction_bits = terms->fraction_bits,
                                  .max_value = lfv_max_value(&task->out->fmt) };
    for (int i = 0; i < terms->nb_sources; i++)
        plan->gray.gain[terms->source[i].plane] = LFV_SOURCE_UNIT * terms->channel->gain[i];
    return 0;
}

int lfv_demosaic_plan(LFVTask *task, const LFVConvertParams *par)
{
    LFVConvertPlan *plan = task->plan;
    const LFVSpec *in = task->in;
    LFVSpec *rgb = &plan->demosaiced;

    if (!par->format)
        return lfv_fail(&task->error, EINVAL,
                        "format: the input is a Bayer mosaic, so name a format, such as %s",
                        in->fmt.depth > 8 ? "gbrp16 or gray16" : "bgr0 or gray");
    if (in->w < 2 || in->h < 2)
        return lfv_fail(&task->error, EINVAL,
                        "A Bayer mosaic of %dx%d pixels lacks a colour. It must be at least 2x2",
                        in->w, in->h);
    task->out->color = lfv_output_color(in, par->format, par->matrix, par->range);
    *rgb = *task->out;
    if (rgb->fmt.rgb && rgb->fmt.depth == in->fmt.depth && !rgb->fmt.swapped)
        return 0;
    if (is_gray_of_same_size(&rgb->fmt, &in->fmt))
        return plan_gray(task, par);
    rgb->fmt = lfv_planar_format(in->fmt.depth, 1, 3);
    /* Conversions from four bytes a pixel are the fastest. */
    if (in->fmt.depth == 8) {
        rgb->fmt.nb_planes = 1;
        rgb->fmt.plane[0] =
            (LFVLayout){ .channels = 4, .component = { LFV_B, LFV_G, LFV_R, LFV_PAD } };
    }
    rgb->color = lfv_output_color(in, &rgb->fmt, par->matrix, par->range);
    return lfv_task_add_child(task, &plan->rest, &lfv_op_convert, par, rgb);
}

void lfv_demosaic_prepare(LFVTask *task)
{
    LFVConvertPlan *plan = task->plan;

    plan->rows = lfv_task_alloc(task, (size_t)task->threads.count * NB_ROWS * row_pitch(task),
                                sizeof(uint16_t));
    if (plan->rest)
        lfv_task_alloc_image(task, &plan->between, &plan->demosaiced);
}

LFV_INLINE void read_row_as(int bytes, uint16_t *restrict levels, const uint8_t *restrict src,
                            int is_swapped, int n)
{
    for (int x = 0; x < n; x++) {
        const uint16_t word = lfv_sample(bytes, src, x);

        levels[x] = bytes > 1 && is_swapped ? (uint16_t)(word << 8 | word >> 8) : word;
    }
}

LFV_ROW_FUNCTION(void, read_row,
                 (uint16_t * levels, const LFVFormat *fmt, const uint8_t *src, int n),
                 (levels, fmt, src, n))
{
    LFV_FOR_BYTES(fmt->bytes, read_row_as, levels, src, fmt->swapped, n);
    lfv_extend_row((uint8_t *)levels, n, sizeof(*levels), REACH, REACH, LFV_BORDER_MIRROR, NULL);
}

LFV_INLINE void interpolate_as(int bytes, uint16_t *restrict of_row, uint16_t *restrict green,
                               uint16_t *restrict other, const uint16_t *const *rows,
                               int first_green, int n)
{
    const uint16_t *top = rows[0], *up = rows[1], *own = rows[2], *down = rows[3],
                   *bottom = rows[4];

    /* As narrow as the levels, so that a compiler can keep them so. */
    uint16_t parity = (uint16_t)first_green;

    for (int x = 0; x < n; x++, parity++) {
        const LFVMosaicSums sums = { own[x],
                                     own[x - 1] + own[x + 1],
                                     own[x - 2] + own[x + 2],
                                     up[x] + down[x],
                                     top[x] + bottom[x],
                                     up[x - 1] + up[x + 1] + down[x - 1] + down[x + 1] };
        const LFVMosaicColors colors = lfv_demosaic(sums, !(parity & 1), (1 << 8 * bytes) - 1);

        of_row[x] = colors.of_row;
        green[x] = colors.green;
        other[x] = colors.other;
    }
}

LFV_ROW_FUNCTION(void, interpolate,
                 (uint16_t * of_row, uint16_t *green, uint16_t *other, const uint16_t *const *rows,
                  int bytes, int first_green, int n),
                 (of_row, green, other, rows, bytes, first_green, n))
{
    LFV_FOR_BYTES(bytes, interpolate_as, of_row, green, other, rows, first_green, n);
}

LFV_INLINE void make_gray_as(int bytes, uint16_t *restrict green, const uint16_t *restrict blue,
                             const uint16_t *restrict red, LFVMosaicGray terms, int n)
{
    for (int x = 0; x < n; x++)
        green[x] = lfv_mosaic_gray(&terms, bytes, green[x], blue[x], red[x]);
}

/* The gray levels take the place of the green ones. */
LFV_ROW_FUNCTION(void, make_gray,
                 (uint16_t * components, ptrdiff_t pitch, const LFVMosaicGray *terms, int bytes,
                  int n),
                 (components, pitch, terms, bytes, n))
{
    LFV_FOR_BYTES(bytes, make_gray_as, components + LFV_G * pitch, components + LFV_B * pitch,
                  components + LFV_R * pitch, *terms, n);
}

LFV_INLINE void pack_as(int bytes, int channels, uint8_t *restrict dst, const uint16_t *const *rows,
                        int n)
{
    const uint16_t *const from[] = { rows[0], rows[1], rows[2], rows[3] };

    for (int x = 0; x < n; x++)
        for (int i = 0; i < channels; i++)
            lfv_set_sample(bytes, dst, x * channels + i, from[i][x]);
}

LFV_ROW_FUNCTION(void, pack,
                 (uint8_t * dst, const uint16_t *const *rows, int bytes, int channels, int n),
                 (dst, rows, bytes, channels, n))
{
    if (channels == 1)
        LFV_FOR_BYTES(bytes, pack_as, 1, dst, rows, n);
    else if (channels == 3)
        LFV_FOR_BYTES(bytes, pack_as, 3, dst, rows, n);
    else
        LFV_FOR_BYTES(bytes, pack_as, 4, dst, rows, n);
}

static void write_row(const LFVTask *task, const LFVImage *dst, const uint16_t *components, int y)
{
    const LFVFormat *fmt = &((const LFVConvertPlan *)task->plan)->demosaiced.fmt;

    for (int p = 0; p < fmt->nb_planes; p++) {
        const uint16_t *rows[4];

        for (int i = 0; i < 4; i++)
            rows[i] = components + LFV_MIN(fmt->plane[p].component[i], LFV_A) * row_pitch(task);
        pack(lfv_row(dst, p, y), rows, fmt->bytes, fmt->plane[p].channels, dst->w);
    }
}

static void demosaic_slice(LFVTask *task, const void *arg, int index, int count)
{
    const LFVConvertPlan *plan = task->plan;
    const LFVJob *job = arg;
    const LFVSpec *in = task->in;
    const ptrdiff_t pitch = row_pitch(task);
    const int red = in->fmt.mosaic - LFV_MOSAIC_RGGB, first = lfv_slice_start(in->h, index, count);
    uint16_t *scratch = (uint16_t *)plan->rows + index * NB_ROWS * pitch + REACH;
    uint16_t *components = scratch + ROW_COMPONENTS * pitch;

    memset(components + LFV_A * pitch, 0xFF, in->w * sizeof(*components));
    for (int y = first - 2 * REACH; y < lfv_slice_start(in->h, index + 1, count); y++) {
        const int has_red = (y & 1) == red / 2;
        const uint16_t *rows[SIDE];

        for (int k = 0; k < SIDE; k++)
            rows[k] = scratch + (y + SIDE + k) % SIDE * pitch;
        read_row((uint16_t *)rows[SIDE - 1], &in->fmt,
                 lfv_row(job->src, 0, lfv_border_index(y + REACH, in->h, LFV_BORDER_MIRROR)),
                 in->w);
        if (y < first)
            continue;
        interpolate(components + (has_red ? LFV_R : LFV_B) * pitch, components + LFV_G * pitch,
                    components + (has_red ? LFV_B : LFV_R) * pitch, rows, in->fmt.bytes,
                    red % 2 ^ has_red, in->w);
        if (!plan->demosaiced.fmt.rgb)
            make_gray(components, pitch, &plan->gray, in->fmt.bytes, in->w);
        write_row(task, job->dst, components, y);
    }
}

void lfv_demosaic_run(LFVTask *task, const LFVJob *job)
{
    const LFVConvertPlan *plan = task->plan;

    lfv_task_slices(task, demosaic_slice,
                    plan->rest ? &(LFVJob){ { *job->src }, { plan->between } } : job);
    if (plan->rest)
        lfv_task_run_child(plan->rest, &(LFVJob){ { plan->between }, { *job->dst } });
}
