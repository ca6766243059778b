/*
 * Moves among the pages of a TIFF file, in memory that does not grow with their number.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FORMAT_TIFF_CURSOR_H
#define LFV_FORMAT_TIFF_CURSOR_H

#include "libavcodec/lavfi-vision/tiff_file.h"
#include "libavformat/avio.h"

typedef struct LFVTiffCursor {
    LFVTiffFile file;
    int counts_thumbnails; ///< they are pages like any other
    int64_t page;          ///< of the current directory; -1 on the thumbnails before the first
    int64_t nb_steps;      ///< from the first directory to the current one
    uint64_t landmark;     ///< a directory that has been passed, to which only a loop leads back
} LFVTiffCursor;

/** Goes to the first directory. It must be closed even if it fails. */
int ff_lfv_tiff_cursor_open(LFVTiffCursor *cursor, void *log, AVIOContext *pb,
                            int counts_thumbnails);
void ff_lfv_tiff_cursor_close(LFVTiffCursor *cursor);

/** Makes a page the current directory. Returns AVERROR_EOF if the file has too few. */
int ff_lfv_tiff_cursor_go(LFVTiffCursor *cursor, int64_t page);

#endif /* LFV_FORMAT_TIFF_CURSOR_H */
