/*
 * A sample of the frames from all through a recording, from which the settings are chosen.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_SAMPLING_H
#define LFV_TOOLS_TRACK_SAMPLING_H

#include <libavutil/bprint.h>

#include "options.h"
#include "picture.h"

#define MAX_SAMPLE_SIZE 64

typedef struct Sample {
    Picture *pictures[MAX_SAMPLE_SIZE]; ///< gray, in the full range
    int count;
    int64_t nb_frames; ///< of the recording, or about so many

    int suits_gpu;     ///< a CUDA frame can hold its frames
    char to_gray[128]; ///< the options of the filter convert that make such pictures
    double scale,
        offset; ///< a level of these pictures is one of the video times scale, plus offset
} Sample;

/** The filter that reads a video as the options say. @param suffix "_cuda" or "" */
void print_source(AVBPrint *graph, const char *video, const Options *options, const char *suffix);

/** The sample must be freed even if this fails. */
Status sample_take(Sample *sample, const char *video, const Options *options);
void sample_free(Sample *sample);

#endif /* LFV_TOOLS_TRACK_SAMPLING_H */
