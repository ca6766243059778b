/*
 * What the pictures of a TIFF stack stand for, as ImageJ, OME or tifffile has described them, and
 * which of them a user has chosen. A plane is a picture's number in the order of the axes, and a
 * page its number in a file.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FORMAT_TIFF_LAYOUT_H
#define LFV_FORMAT_TIFF_LAYOUT_H

#include "libavutil/bprint.h"

#include "libavcodec/lavfi-vision/tiff_page.h"

enum LFVAxis {
    LFV_AXIS_CHANNEL,
    LFV_AXIS_SLICE,
    LFV_AXIS_TIME,
    LFV_AXES,
};

/** Planes that follow each other in one file. */
typedef struct LFVTiffRun {
    int64_t plane, count, page;
    char *file; ///< its name in the same folder, or NULL for the file that was opened
} LFVTiffRun;

typedef struct LFVTiffLayout {
    int size[LFV_AXES];
    int order[LFV_AXES]; ///< the LFVAxis that changes fastest comes first
    int positions;       ///< all else describes the chosen one
    int promised;        ///< pages that the file must have, unless there are runs
    double interval;     ///< seconds from one time point to the next, or 0

    /* Only OME has these. */
    LFVTiffRun *runs; ///< by plane
    int nb_runs;
    AVBPrint files;      ///< the other files of the recording, each followed by a slash
    char *metadata_file; ///< the file that has the description in place of this one
} LFVTiffLayout;

#define LFV_UNCHOSEN 0
#define LFV_ALL      (-1)

/** Each counts from 1, or is LFV_UNCHOSEN or LFV_ALL. */
typedef struct LFVTiffChoice {
    int channel, slice, position;
} LFVTiffChoice;

typedef struct LFVTiffSelection {
    int index[LFV_AXES];   ///< from 0, or LFV_ALL
    int channels, channel; ///< the same for the channels that share a page
    int open_axis;         ///< the LFVAxis that goes on for as long as the file does, or -1
    double interval;       ///< seconds from one frame to the next, or 0
} LFVTiffSelection;

/** The layout of a file that has no description. */
void ff_lfv_tiff_layout_init(LFVTiffLayout *layout);
void ff_lfv_tiff_layout_uninit(LFVTiffLayout *layout);

/** Fills a new layout from the current directory. It logs why it fails. */
int ff_lfv_tiff_read_layout(LFVTiffLayout *layout, const LFVTiffFile *file, int position);

/** Seconds, from a number and a unit such as "ms". It is 0 if either is not understood. */
double ff_lfv_tiff_seconds(const char *number, const char *unit);

/* tiff_ome.c */

/** Fills a new layout from OME-XML. It logs why it fails. */
int ff_lfv_tiff_read_ome(void *log, LFVTiffLayout *layout, const char *xml, int position);

/* tiff_selection.c */

/** Fails, and lists the axes, unless the choice leaves one series of frames. */
int ff_lfv_tiff_select(void *log, LFVTiffSelection *selection, const LFVTiffLayout *layout,
                       const LFVTiffChoice *choice, int channels_in_a_page);

typedef struct LFVTiffPlace {
    const char *file; ///< as in LFVTiffRun
    int64_t page;
    int channel;     ///< within the page
    int is_promised; ///< the file is damaged if it has no such page
} LFVTiffPlace;

/** Finds a frame, counted from 0. Returns AVERROR_EOF after the last, and logs any other error. */
int ff_lfv_tiff_locate(void *log, LFVTiffPlace *place, const LFVTiffLayout *layout,
                       const LFVTiffSelection *selection, int64_t frame);

#endif /* LFV_FORMAT_TIFF_LAYOUT_H */
