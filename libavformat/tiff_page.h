/*
 * One page of a TIFF file, read by libtiff as the levels that are stored in it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FORMAT_TIFF_PAGE_H
#define LFV_FORMAT_TIFF_PAGE_H

#include <tiffio.h>

#include "libavutil/pixfmt.h"

typedef struct LFVTiffPage {
    uint32_t w, h;
    uint16_t bits, samples, sample_format, photometric, planar_config;
    enum AVPixelFormat pix_fmt;
    const char *refusal; ///< why it cannot be measured, or NULL
} LFVTiffPage;

/** Describes the current directory. */
LFVTiffPage ff_lfv_tiff_describe(TIFF *tiff);

/** Reads the current directory into rows without padding. Returns 0 or an AVERROR. */
int ff_lfv_tiff_read(TIFF *tiff, const LFVTiffPage *page, uint8_t *dst);

/**
 * ImageJ beyond 4 GB, and tifffile on request, write one directory and then all pictures end to
 * end. Returns how many the description promises, or 1.
 */
int64_t ff_lfv_tiff_promised_pages(TIFF *tiff, const LFVTiffPage *page);

#endif /* LFV_FORMAT_TIFF_PAGE_H */
