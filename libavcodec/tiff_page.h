/*
 * One page of a TIFF file, read by libtiff as the levels that are stored in it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CODEC_TIFF_PAGE_H
#define LFV_CODEC_TIFF_PAGE_H

#include "libavutil/pixfmt.h"

#include "tiff_file.h"

typedef struct LFVTiffPage {
    uint32_t w, h;
    uint16_t bits, samples, sample_format, photometric, planar_config, orientation;
    int channels;    ///< gray pictures that share the page as the samples of its pixels; mostly 1
    int is_rendered; ///< its colours are neither gray nor RGB, and libtiff turns them into RGB
    enum AVPixelFormat pix_fmt;
} LFVTiffPage;

/** Describes the current directory, or logs why it cannot be read. */
int ff_lfv_tiff_describe(const LFVTiffFile *file, LFVTiffPage *page);

/** Returns 0 if the page is upright, or else 1 and the display matrix that makes it so. */
int ff_lfv_tiff_display_matrix(const LFVTiffPage *page, int32_t matrix[9]);

/** Whether more pictures can follow this page's without a directory of their own. */
int ff_lfv_tiff_can_be_contiguous(const LFVTiffFile *file, const LFVTiffPage *page);

/**
 * Where the file has a picture just as a frame without padding would, but for the order of the
 * bytes of a sample; or 0.
 * @param later as for ff_lfv_tiff_read()
 */
uint64_t ff_lfv_tiff_plain_offset(const LFVTiffFile *file, const LFVTiffPage *page, int later);

/**
 * Reads a picture of the current directory.
 * @param later   0 for the page's own, or which of those that follow it without a directory
 * @param channel below page->channels
 */
int ff_lfv_tiff_read(LFVTiffFile *file, const LFVTiffPage *page, int later, int channel,
                     uint8_t *const data[4], const int linesize[4]);

#endif /* LFV_CODEC_TIFF_PAGE_H */
