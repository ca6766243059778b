/*
 * The command line.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_OPTIONS_H
#define LFV_TOOLS_TRACK_OPTIONS_H

#include <libavutil/rational.h>

#include "vision/background/estimate.h"
#include "console.h"

#define UNSET (-1)
/** In place of that for a threshold, as the levels of floats may be negative. */
#define NO_THRESHOLD (-1e31)

/** What is the same for all videos of a batch. Of a command line, each may be UNSET. */
typedef struct Settings {
    int sign;  ///< an LFVSign
    int count; ///< of the objects in each arena, or 0 if they come and go
    int has_particles;
    int has_gain;     ///< changes of light are undone
    int nb_arenas;    ///< 0 for none
    int closing;      ///< the side of a square that joins the pieces of a body, or 0
    int drops_edge;   ///< what touches the border is a hand, and never an object
    double threshold; ///< in the levels of the video; the difference from the background
    double length;    ///< of a body, in pixels
    double area;      ///< of a body, in pixels
    double max_step;  ///< as max_distance of blobs
} Settings;

enum Background {
    BACKGROUND_CHOSEN,
    BACKGROUND_MEDIAN,
    BACKGROUND_EXTREME,
    BACKGROUND_NONE,
    BACKGROUND_FILE,
};

enum Drift {
    DRIFT_AUTO,
    DRIFT_ON,
    DRIFT_OFF,
};

enum MarkedVideo {
    VIDEO_SMALL,
    VIDEO_FULL,
    VIDEO_NONE,
};

typedef struct Rectangle {
    int x, y, w, h;
} Rectangle;

typedef struct Options {
    Settings settings;
    enum Background background;
    enum Drift drift;                                       ///< whether it is corrected
    const char *background_file, *arenas_file, *zones_file; ///< or NULL
    Rectangle roi;                                          ///< empty for the whole picture
    int columns, rows;                                      ///< of arenas, or 0

    int64_t start, duration; ///< in microseconds, or 0
    AVRational rate;         ///< or 0
    int channel, slice, position, ignore_errors;

    double scale, bin; ///< or 0
    char *swaps;       ///< as the option swap of blobs takes them, or NULL
    enum MarkedVideo video;
    const char *device; ///< or NULL
    int force;

    char *description; ///< of all options that shape the results, but for the swaps
    char **videos;
    int nb_videos;      ///< 0 if only the help was asked for
    const char *folder; ///< or NULL
    int is_batch;
} Options;

/** The options must be freed even if this fails. */
Status options_parse(Options *options, int argc, char **argv);
void options_free(Options *options);

#endif /* LFV_TOOLS_TRACK_OPTIONS_H */
