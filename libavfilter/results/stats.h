/*
 * Stats and summary files. What a process has written to one is remembered beyond the filter that
 * wrote it, because ffmpeg builds a new graph whenever the picture changes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_STATS_H
#define LFV_FILTER_RESULTS_STATS_H

#include "libavutil/bprint.h"

typedef struct LFVStats LFVStats;

typedef struct LFVStatsRequest {
    const char *option; ///< for messages; a string literal
    const char *path;   ///< - for standard output
    const char *header; ///< the file's first line, or empty
    int layout;         ///< a number that differs between rows that must not share a file
    int anew;           ///< empty the file even if this process has written to it
} LFVStatsRequest;

/** @return 1 if the file starts anew, 0 if it goes on, or an error */
int ff_lfv_stats_open(void *log, LFVStats **stats, const LFVStatsRequest *request);

/** A pointer that stays with the file between filters. It starts as NULL. */
void **ff_lfv_stats_opaque(LFVStats *stats);

/** Writes all of the rows before it returns, or leaves none of them in the file. */
int ff_lfv_stats_write(void *log, LFVStats *stats, const AVBPrint *rows);

/** The same, in place of all that the file holds. A pipe just gets them as well. */
int ff_lfv_stats_replace(void *log, LFVStats *stats, const AVBPrint *rows);

void ff_lfv_stats_close(LFVStats **stats);

#endif /* LFV_FILTER_RESULTS_STATS_H */
