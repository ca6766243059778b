/*
 * The filter graph that the settings stand for: as the user can repeat it, and as it is run.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_COMMAND_H
#define LFV_TOOLS_TRACK_COMMAND_H

#include "choosing.h"

/** The most pixels across a small marked.mp4, or a picture of the report. */
#define SMALL_WIDTH 960

/** Where a graph reads and writes. */
typedef struct Command {
    const Scene *scene;
    const Sample *sample;
    const Options *options;
    const char *video;
    int uses_gpu;
    const char *background, *arenas, *rows, *summary, *reference; ///< paths
} Command;

/** Each is some options of blobs, with a colon before each; or nothing. */
void print_roi(AVBPrint *graph, const Options *options);
void print_given_arenas(AVBPrint *graph, const Options *options);

/** A line for a shell. The caller frees it with av_free(). */
char *shell_command(const Command *command);

/**
 * The same graph with these outputs, which give one frame each for each of the video's:
 *
 *   found     has the record of the objects that are tracked
 *   faint     has a record of the blobs at the faint threshold; not for particles
 *   picture   is for the eye
 *   marked    is that for marked.mp4, in host memory; unless there is to be none
 */
char *running_graph(const Command *command);

#endif /* LFV_TOOLS_TRACK_COMMAND_H */
