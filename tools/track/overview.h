/*
 * A run at a glance: the paths, where the objects spent their time, and speed and count over time.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_OVERVIEW_H
#define LFV_TOOLS_TRACK_OVERVIEW_H

#include "running.h"

#define MAX_INTERVALS 240

/** Sums over a stretch of the video. */
typedef struct Interval {
    double nb_frames, nb_rows;
    double distance, duration; ///< of all objects; in pixels, and in seconds or else frames
} Interval;

typedef struct Overview {
    AVFrame *paths;     ///< rgb24: over the first frame
    AVFrame *occupancy; ///< rgba: a few pixels that cover the picture
    double busiest;     ///< the share of all rows that are in the fullest of those
    Interval intervals[MAX_INTERVALS];
    int nb_intervals;
    double aspect; ///< a pixel's width over its height
} Overview;

/** The overview must be freed even if this fails. */
Status overview_make(Overview *overview, const Run *run);
void overview_free(Overview *overview);

/** 0xRRGGBB. Ids that follow each other differ much. */
uint32_t colour_of_id(int64_t id);

/** 0xRRGGBBAA, for a share of the fullest place's occupancy. */
uint32_t colour_of_occupancy(double share);

#endif /* LFV_TOOLS_TRACK_OVERVIEW_H */
