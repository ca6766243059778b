/*
 * 8-bit 4:2:0 to packed RGB in C, with the same terms as convert.c. At 8 bits, resampled chroma
 * fits in 16 bits and the matrix's sums in 32.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <endian.h>

#include "convert.h"

typedef struct ChromaRows {
    const uint8_t *of[2][2]; ///< U and V: the rows above and below the pixels
    uint16_t weight[2];
} ChromaRows;

LFV_INLINE uint16_t weigh_rows(const ChromaRows *r, int channel, ptrdiff_t x)
{
    return r->weight[0] * r->of[channel][0][x] + r->weight[1] * r->of[channel][1][x];
}

/* Pairs of U and V for row y, with one more on each side. */
LFV_ROW_FUNCTION(void, resample_down,
                 (uint16_t *restrict pairs, const LFVImage *src, const LFVConvertSource *sources,
                  int y),
                 (pairs, src, sources, y))
{
    const ptrdiff_t n = sources->w;
    const LFVDoubling down = lfv_doubling(&sources->y, y % 2);
    ChromaRows r;

    for (int i = 0; i < 2; i++) {
        const int row = LFV_CLIP(y / 2 + down.first + i, 0, sources->h - 1);

        r.of[0][i] = lfv_row(src, sources[0].plane, row);
        r.of[1][i] = lfv_row(src, sources[1].plane, row);
        r.weight[i] = down.weight[i];
    }
    if (sources[0].plane == sources[1].plane) {
        for (ptrdiff_t x = 0; x < 2 * n; x++)
            pairs[x] = weigh_rows(&r, 0, x);
    } else {
        for (ptrdiff_t x = 0; x < n; x++) {
            pairs[2 * x] = weigh_rows(&r, 0, x);
            pairs[2 * x + 1] = weigh_rows(&r, 1, x);
        }
    }
    for (int channel = 0; channel < 2; channel++) {
        pairs[channel - 2] = pairs[channel];
        pairs[2 * n + channel] = pairs[2 * n - 2 + channel];
    }
}

/* A sample for each pixel, from one channel of n pairs. */
static void resample_across(uint16_t *restrict out, const uint16_t *restrict pairs,
                            const LFVResampling *how, int n)
{
    const LFVDoubling even = lfv_doubling(how, 0), odd = lfv_doubling(how, 1);
    const uint16_t *for_even = pairs + 2 * even.first, *for_odd = pairs + 2 * odd.first;

    for (ptrdiff_t x = 0; x < 2 * (ptrdiff_t)n; x += 2) {
        out[x] = even.weight[0] * for_even[x] + even.weight[1] * for_even[x + 2];
        out[x + 1] = odd.weight[0] * for_odd[x] + odd.weight[1] * for_odd[x + 2];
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

void lfv_yuv420_to_rgb_row(const LFVTask *task, const LFVJob *job, uint16_t *scratch,
                           ptrdiff_t pitch, int y)
{
    const LFVConvertPlane *terms = ((const LFVConvertPlan *)task->plan)->plane;
    const LFVConvertSource *chroma = &terms->source[1];
    const uint8_t *luma = lfv_row(job->src, 0, y);
    uint8_t *dst = lfv_row(job->dst, 0, y);
    uint16_t *u = scratch + pitch, *v = u + pitch;
    const int w = task->out->w;
    int done;

    resample_down(scratch, job->src, chroma, y);
    done = LFV_WITH_VECTORS(lfv_yuv420_to_rgb, dst, terms, luma, scratch, w);
    if (done == w)
        return;
    resample_across(u, scratch + done, &chroma->x, chroma->w - done / 2);
    resample_across(v, scratch + done + 1, &chroma->x, chroma->w - done / 2);
    if (terms->channel[0].gain[1])
        apply_matrix_as(2, (Pixel *)dst + done, terms->channel, luma + done, u, v, w - done);
    else
        apply_matrix_as(0, (Pixel *)dst + done, terms->channel, luma + done, u, v, w - done);
}
