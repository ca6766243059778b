/*
 * The gray value of a pixel, for the operations that look at nothing else.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CORE_GRAY_H
#define LFV_CORE_GRAY_H

#include "image.h"

void lfv_read_gray(const LFVFormat *fmt, uint32_t *gray, const LFVImage *image, int x, int y,
                   int n);

/** Writes row y of dst as a gray picture: chroma is neutral, and alpha is that of src. */
void lfv_write_gray(const LFVFormat *fmt, const LFVImage *dst, const LFVImage *src, int y,
                    const uint32_t *gray);

#endif /* LFV_CORE_GRAY_H */
