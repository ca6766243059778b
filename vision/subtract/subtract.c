/*
 * The difference of two pictures in C.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "subtract.h"

/* A whole number of pixels in every layout. */
#define PIECE 768

static void subtract_piece(const LFVFormat *fmt, uint32_t *a, const uint32_t *b, int offset, int n)
{
    int max_value = lfv_max_value(fmt);

    if (lfv_is_float(fmt)) {
        float x[PIECE], y[PIECE];

        memcpy(x, a, n * sizeof(*x));
        memcpy(y, b, n * sizeof(*y));
        for (int i = 0; i < n; i++)
            x[i] -= y[i];
        memcpy(a, x, n * sizeof(*x));
    } else {
        for (int i = 0; i < n; i++)
            a[i] = LFV_CLIP((int)a[i] - (int)b[i] + offset, 0, max_value);
    }
}

static void subtract_rows(LFVTask *task, const void *arg, int index, int count)
{
    const LFVSubtraction *sub = arg;
    const LFVFormat *fmt = &task->in->fmt;

    for (int p = 0; p < fmt->nb_planes; p++) {
        LFVExtent e = lfv_task_extent(task, p);
        unsigned channels = lfv_channels(fmt, p, sub->planes);
        int end = channels ? lfv_slice_start(e.h, index + 1, count) : 0;

        for (int y = lfv_slice_start(e.h, index, count); y < end; y++) {
            for (int x = 0; x < e.samples; x += PIECE) {
                uint8_t *image = lfv_row(sub->image, p, y) + x * fmt->bytes;
                const uint8_t *other = lfv_row(sub->other, p, y) + x * fmt->bytes;
                int n = LFV_MIN(PIECE, e.samples - x);
                uint32_t a[PIECE], b[PIECE];
                uint8_t out[PIECE * 4];

                lfv_read_levels(fmt, a, sub->reversed ? other : image, n);
                lfv_read_levels(fmt, b, sub->reversed ? image : other, n);
                subtract_piece(fmt, a, b, sub->offset, n);
                lfv_write_levels(fmt, out, a, n);
                lfv_copy_other_channels(fmt, p, channels, out, image, n / fmt->plane[p].channels);
                memcpy(image, out, (size_t)n * fmt->bytes);
            }
        }
    }
}

void lfv_subtract(LFVTask *task, const LFVSubtraction *sub)
{
    lfv_task_slices(task, subtract_rows, sub);
}
