/*
 * Writes the parts of an uncompressed, little-endian TIFF file that are not pixels. The file's
 * head comes first, then all pictures end to end, as ImageJ expects, and then the directories of
 * all pages but the first.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CODEC_TIFF_DIRECTORY_H
#define LFV_CODEC_TIFF_DIRECTORY_H

#include <stdint.h>

#include "libavutil/pixfmt.h"

#define LFV_TIFF_HEAD_SIZE        384
#define LFV_TIFF_DIRECTORY_SIZE   168
#define LFV_TIFF_DESCRIPTION_SIZE 200

typedef struct LFVTiffPicture {
    enum AVPixelFormat pix_fmt; ///< gray, RGB or RGBA, in one plane
    int w, h;
} LFVTiffPicture;

/** @param next the offset of the second directory, or 0 */
void ff_lfv_tiff_put_head(uint8_t head[LFV_TIFF_HEAD_SIZE], const LFVTiffPicture *picture,
                          const char *description, uint32_t next);

/** @param pixels, next offsets in the file */
void ff_lfv_tiff_put_directory(uint8_t directory[LFV_TIFF_DIRECTORY_SIZE],
                               const LFVTiffPicture *picture, uint32_t pixels, uint32_t next);

#endif /* LFV_CODEC_TIFF_DIRECTORY_H */
