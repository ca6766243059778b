/*
 * A TIFF file that libtiff reads through callbacks, and whose errors go to FFmpeg's log.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CODEC_TIFF_FILE_H
#define LFV_CODEC_TIFF_FILE_H

#include <tiffio.h>

/** It must not move while it is open. */
typedef struct LFVTiffFile {
    void *log; ///< NULL to say nothing
    void *source;
    TIFFReadWriteProc read;
    TIFFSeekProc seek;
    TIFFSizeProc size;

    TIFF *tiff;
    int has_damaged_jpeg; ///< libjpeg only warns of that, and makes up the pixels
} LFVTiffFile;

/**
 * Opens a file whose source stands at its first byte.
 * @param directory the offset of the directory to start at, or 0 for the first
 */
int ff_lfv_tiff_open(LFVTiffFile *file, uint64_t directory);
void ff_lfv_tiff_close(LFVTiffFile *file);

/** Whether the current directory is a smaller copy, or a mask, of another. */
int ff_lfv_tiff_is_thumbnail(const LFVTiffFile *file);

/** Whether it is a DNG or other raw photograph, which only FFmpeg's own decoder can develop. */
int ff_lfv_tiff_is_camera_raw(const LFVTiffFile *file);

/**
 * ImageJ beyond 4 GB, MetaMorph, and tifffile on request write one directory and then all pictures
 * end to end. Returns how many pictures the current directory says that the file has, or 1.
 */
int ff_lfv_tiff_promised_pages(const LFVTiffFile *file);

/** The current directory's ImageDescription, or "". */
const char *ff_lfv_tiff_description(const LFVTiffFile *file);

/** What follows "key=" in a description that ImageJ wrote, or "". */
const char *ff_lfv_imagej_value(const char *description, const char *key);

#define LFV_MAX_SHAPE 8

/**
 * The sizes, slowest first, of the axes that run over the pages of an array that tifffile wrote.
 * Returns how many they are.
 */
int ff_lfv_tifffile_shape(const LFVTiffFile *file, int sizes[LFV_MAX_SHAPE]);

#endif /* LFV_CODEC_TIFF_FILE_H */
