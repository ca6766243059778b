/*
 * The gray value of a pixel, for the operations that look at nothing else.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BASE_GRAY_H
#define LFV_VISION_BASE_GRAY_H

#include "image.h"

/* The luma coefficients of BT.601 in units of 2^-15, as in OpenCV's cvtColor(). */
#define LFV_GRAY_R 9798
#define LFV_GRAY_G 19235
#define LFV_GRAY_B 3735

/** What a component of an RGB pixel adds to its gray value, in units of 2^-15. */
static inline uint32_t lfv_gray_share(int component)
{
    static const uint32_t shares[LFV_PAD + 1] = { LFV_GRAY_G, LFV_GRAY_B, LFV_GRAY_R };

    return shares[component];
}

void lfv_read_gray(const LFVFormat *fmt, uint32_t *gray, const LFVImage *image, int x, int y,
                   int n);

/*
 * The same in samples of the format's own size, as lfv_sample() reads them. Where the first plane
 * holds just those, nothing is copied. A buffer has room for a row of them.
 */

/** Row y, indexed by column, of which only [x0, x1) may be read. */
const void *lfv_gray_samples(const LFVFormat *fmt, void *buffer, const LFVImage *image, int x0,
                             int x1, int y);

/** Where to put the samples of row y. */
void *lfv_gray_target(const LFVFormat *fmt, void *buffer, const LFVImage *dst, int y);

/** Completes that row of a gray picture: chroma is neutral, and alpha is that of src. */
void lfv_write_gray(const LFVFormat *fmt, const LFVImage *dst, const LFVImage *src, int y,
                    const void *samples);

#endif /* LFV_VISION_BASE_GRAY_H */
