/*
 * 8-bit 4:2:0 to packed RGB in C, with the same terms as convert.c. At 8 bits, resampled chroma
 * fits in 16 bits and the matrix's sums in 32.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <endian.h>

#include "convert.h"

LFV_INLINE void resample_down_as(int step, uint16_t *restrict out, const uint8_t *const *rows,
                                 const uint16_t *weight, int n)
{
    const uint8_t *above = rows[0], *own = rows[1], *below = rows[2];

    for (ptrdiff_t x = 0; x < n; x++)
        out[x] =
            weight[0] * above[x * step] + weight[1] * own[x * step] + weight[2] * below[x * step];
}

/* A sample for each pixel of row y. line is scratch, with a sample to spare on both sides. */
LFV_ROW_FUNCTION(void, upsample,
                 (uint16_t *restrict out, uint16_t *restrict line, const LFVImage *src,
                  const LFVConvertSource *source, int step, int y),
                 (out, line, src, source, step, y))
{
    const int n = source->w;
    const uint8_t *rows[3];
    uint16_t down[3], even[3], odd[3];

    for (int i = 0; i < 3; i++) {
        rows[i] = lfv_row(src, source->plane, LFV_CLIP(y / 2 - 1 + i, 0, source->h - 1)) +
                  source->channel;
        down[i] = lfv_doubling_weight(&source->y, y % 2, i);
        even[i] = lfv_doubling_weight(&source->x, 0, i);
        odd[i] = lfv_doubling_weight(&source->x, 1, i);
    }
    if (step == 1)
        resample_down_as(1, line, rows, down, n);
    else
        resample_down_as(2, line, rows, down, n);
    line[-1] = line[0];
    line[n] = line[n - 1];
    for (ptrdiff_t x = 0; x < n; x++) {
        out[2 * x] = even[0] * line[x - 1] + even[1] * line[x] + even[2] * line[x + 1];
        out[2 * x + 1] = odd[0] * line[x - 1] + odd[1] * line[x] + odd[2] * line[x + 1];
    }
}

typedef uint32_t __attribute__((may_alias, aligned(1))) Pixel;

/* What the plan has made sure of is said again in constants, which spares four products of nine. */
LFV_INLINE void apply_matrix_as(int red, Pixel *restrict dst, const LFVConvertChannel *channels,
                                const uint8_t *restrict luma, const uint16_t *restrict u,
                                const uint16_t *restrict v, int n)
{
    LFVConvertChannel terms[3] = { channels[0], channels[1], channels[2] };

    terms[1].gain[0] = terms[2].gain[0] = terms[0].gain[0];
    terms[red].gain[1] = terms[2 - red].gain[2] = 0;
    for (int x = 0; x < n; x++) {
        uint32_t pixel = 0xFFu << 24;

        for (int c = 0; c < 3; c++)
            pixel |= lfv_rgb_level(&terms[c], luma[x], u[x], v[x]) << 8 * c;
        dst[x] = htole32(pixel);
    }
}

LFV_ROW_FUNCTION(void, apply_matrix,
                 (Pixel * dst, const LFVConvertChannel *channels, const uint8_t *luma,
                  const uint16_t *u, const uint16_t *v, int n),
                 (dst, channels, luma, u, v, n))
{
    if (channels[0].gain[1])
        apply_matrix_as(2, dst, channels, luma, u, v, n);
    else
        apply_matrix_as(0, dst, channels, luma, u, v, n);
}

void lfv_yuv420_to_rgb_row(const LFVTask *task, const LFVJob *job, uint16_t *scratch,
                           ptrdiff_t pitch, int y)
{
    const LFVConvertPlane *terms = ((const LFVConvertPlan *)task->plan)->plane;
    uint16_t *u = scratch + pitch, *v = u + pitch;
    const int step = task->in->fmt.plane[1].channels;

    upsample(u, scratch, job->src, &terms->source[1], step, y);
    upsample(v, scratch, job->src, &terms->source[2], step, y);
    apply_matrix((Pixel *)lfv_row(job->dst, 0, y), terms->channel, lfv_row(job->src, 0, y), u, v,
                 task->out->w);
}
