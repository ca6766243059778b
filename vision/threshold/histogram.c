/*
 * The histogram of gray values, in C.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "histogram.h"
#include "vision/base/gray.h"

/* Neighbours are often equal, and would wait for each other in one bin. So bytes have several. */
#define COPIES 8
/* A CPU mistakes addresses that are 4 KiB apart for the same one, so the copies are padded. */
#define COPY_PITCH (256 + 16)

static void count_bytes(uint32_t (*bins)[COPY_PITCH], const uint8_t *gray, int x, int end)
{
    for (; x + COPIES <= end; x += COPIES)
        for (int i = 0; i < COPIES; i++)
            bins[i][gray[x + i]]++;
    for (; x < end; x++)
        bins[0][gray[x]]++;
}

void lfv_count_levels(const LFVFormat *fmt, uint32_t *bins, const LFVImage *src, const LFVRun *runs,
                      int nb_runs)
{
    uint32_t copies[COPIES][COPY_PITCH] = { 0 };
    uint16_t buffer[LFV_MAX_SIDE];

    memset(bins, 0, sizeof(*bins) << fmt->depth);
    for (const LFVRun *run = runs; run < runs + nb_runs; run++) {
        const void *gray = lfv_gray_samples(fmt, buffer, src, run->x0, run->x1, run->y);

        if (fmt->bytes == 1)
            count_bytes(copies, gray, run->x0, run->x1);
        else
            for (int x = run->x0; x < run->x1; x++)
                bins[lfv_sample(2, gray, x)]++;
    }
    for (int i = 0; i < COPIES; i++)
        for (int level = 0; level < 256; level++)
            bins[level] += copies[i][level];
}
