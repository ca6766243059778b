/*
 * Tells a graph that was rebuilt in mid-stream from one that starts on another video.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_STREAM_PLACE_H
#define LFV_FILTER_RESULTS_STREAM_PLACE_H

#include <pthread.h>

#include "base/compat.h"

/** Where a filter is in the stream of frames that an application gives its graph. */
typedef struct LFVStreamPlace {
    int is_open; ///< an application gives the frames, and has not ended them
    pthread_t thread;
    char filter[64]; ///< its name in the graph
    double time;     ///< of the latest frame, in seconds, or NaN

    /** What the graph was built for. */
    struct {
        int w, h, format, colorspace, color_range;
        unsigned nb_filters;
        uintptr_t pool;
    } source;
} LFVStreamPlace;

/** For a filter whose inputs are configured. Sets all but the thread and the time. */
void ff_lfv_find_stream_place(LFVStreamPlace *place, const AVFilterContext *ctx);

/** Whether they are of filters of one name, on one thread. */
int ff_lfv_is_same_filter(const LFVStreamPlace *a, const LFVStreamPlace *b);

/**
 * Whether the later filter has replaced the earlier one in mid-stream: the frames were never
 * ended, their times go on, and they have changed in a way that called for a new graph.
 */
int ff_lfv_stream_goes_on(const LFVStreamPlace *earlier, const LFVStreamPlace *later);

#endif /* LFV_FILTER_RESULTS_STREAM_PLACE_H */
