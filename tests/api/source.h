/*
 * Graphs that begin with a source of their own.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TESTS_API_SOURCE_H
#define LFV_TESTS_API_SOURCE_H

#include "graph.h"

#define MAX_FRAMES 100

typedef struct Frames {
    int count;
    uint32_t checksum[MAX_FRAMES]; ///< of each frame, with its timestamp
} Frames;

/**
 * Takes a graph's software frames, and frees it. Returns 0 once it has had the most that is wanted,
 * and else AVERROR_EOF or an error.
 */
int take_frames_of(Frames *frames, int most, const char *format, ...) av_printf_format(3, 4);

/** Whether the frames are the first of all. */
int is_start_of(const Frames *frames, const Frames *all);

/** Writes a raw file of gray frames, and returns the options with which decode reads it. */
const char *write_raw_clip(int count);

/** The path of a file of tests/data, until the next call. */
const char *data_file(const char *name);

#endif /* LFV_TESTS_API_SOURCE_H */
