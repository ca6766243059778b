/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A background from sample frames. */

#include <errno.h>
#include <stdlib.h>

#include "vision/base/gray.h"
#include "vision/base/cpu.h"
#include "model.h"

#define PIECE 256

int lfv_model_init(LFVBackgroundModel *m, int statistic, const LFVSpec *spec, int room,
                   LFVError *err)
{
    const size_t pixels = (size_t)spec->w * spec->h, most = LFV_MAX_MEDIAN_BYTES / 2 / pixels;

    *m = (LFVBackgroundModel){ .statistic = statistic, .depth = spec->fmt.depth, .pixels = pixels };
    if (statistic == LFV_STATISTIC_MEDIAN && (size_t)room > most)
        return lfv_fail(
            err, EINVAL,
            "samples: with pictures of %dx%d, the memory for a median allows at most %zu", spec->w,
            spec->h, most);
    if (!(m->values = calloc(pixels, sizeof(*m->values))) ||
        (statistic == LFV_STATISTIC_MEDIAN &&
         !(m->samples = calloc(pixels * room + PIECE, sizeof(*m->samples)))))
        return lfv_fail(err, ENOMEM, "Out of memory");
    return 0;
}

void lfv_model_free(LFVBackgroundModel *m)
{
    free(m->values);
    free(m->samples);
    *m = (LFVBackgroundModel){ 0 };
}

void lfv_model_add(LFVBackgroundModel *m, const LFVFormat *fmt, const LFVImage *image)
{
    uint32_t gray[LFV_MAX_SIDE], *value = m->values;

    for (int y = 0; y < image->h; y++) {
        lfv_read_gray(fmt, gray, image, 0, y, image->w);
        for (int x = 0; x < image->w; x++, value++) {
            if (m->samples)
                m->samples[m->count * m->pixels + (value - m->values)] = gray[x];
            else if (m->statistic == LFV_STATISTIC_MEAN || !m->count)
                *value += gray[x];
            else
                *value = m->statistic == LFV_STATISTIC_MIN ? LFV_MIN(*value, gray[x])
                                                           : LFV_MAX(*value, gray[x]);
        }
    }
    m->count++;
}

/* Finds the level of one rank for PIECE pixels at once, bit by bit, which takes no branch. */
LFV_ROW_FUNCTION(void, select_rank,
                 (uint16_t *restrict level, const uint16_t *restrict samples, size_t stride,
                  int count, int depth, int rank),
                 (level, samples, stride, count, depth, rank))
{
    for (int bit = 1 << (depth - 1); bit; bit >>= 1) {
        uint16_t below[PIECE] = { 0 };

        for (int k = 0; k < count; k++)
            for (int i = 0; i < PIECE; i++)
                below[i] += samples[k * stride + i] < (uint16_t)(level[i] | bit);
        for (int i = 0; i < PIECE; i++)
            level[i] |= below[i] <= rank ? bit : 0;
    }
}

/* Leaves the sum of the middle two samples, which are one if the count is odd. */
static void add_medians(LFVBackgroundModel *m)
{
    for (size_t first = 0; first < m->pixels; first += PIECE) {
        uint16_t low[PIECE] = { 0 }, high[PIECE] = { 0 };

        select_rank(low, m->samples + first, m->pixels, m->count, m->depth, (m->count - 1) / 2);
        if (m->count % 2 == 0)
            select_rank(high, m->samples + first, m->pixels, m->count, m->depth, m->count / 2);
        for (size_t i = 0; i < PIECE && first + i < m->pixels; i++)
            m->values[first + i] = low[i] + LFV_MAX(low[i], high[i]);
    }
    free(m->samples);
    m->samples = NULL;
}

void lfv_model_finish(LFVBackgroundModel *m)
{
    const unsigned terms = m->samples ? 2 : m->statistic == LFV_STATISTIC_MEAN ? m->count : 1;

    if (m->samples)
        add_medians(m);
    for (size_t i = 0; i < m->pixels; i++)
        m->values[i] =
            (uint32_t)((((uint64_t)m->values[i] << (32 - m->depth)) + terms / 2) / terms);
}
