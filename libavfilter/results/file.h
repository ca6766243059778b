/*
 * A stats file or a summary file.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_FILE_H
#define LFV_FILTER_RESULTS_FILE_H

#include "libavutil/bprint.h"

/** Starts zeroed. */
typedef struct LFVResultFile {
    const char *option; ///< that names it, for messages
    char *path;         ///< without links, so that a file has one; NULL if there is no file
    int is_regular;     ///< it can be emptied or replaced, unlike a pipe
    int is_open, fd;
} LFVResultFile;

/**
 * Opens and locks a file, and leaves its contents as they are. It refuses one that holds anything
 * but results. The caller frees it even on failure.
 * @param path - for standard output
 */
int ff_lfv_file_open(void *log, LFVResultFile *file, const char *option, const char *path);

/** Logs that the file is in use, and returns the error. */
int ff_lfv_file_is_taken(void *log, const char *option, const char *path);

/** Whether it is a regular file with nothing in it. */
int ff_lfv_file_is_empty(const LFVResultFile *file);

/** When a file that is not empty was last written, in nanoseconds; 0 for any other. */
int64_t ff_lfv_file_time(const LFVResultFile *file);

/** Does nothing to a pipe. */
int ff_lfv_file_truncate(void *log, const LFVResultFile *file);

/** Writes all of the text before it returns, or leaves none of it in the file. */
int ff_lfv_file_append(void *log, const LFVResultFile *file, const AVBPrint *text);

/** For a regular file. Whenever the process ends, it has either its old contents or all the text.
 */
int ff_lfv_file_replace(void *log, LFVResultFile *file, const AVBPrint *text);

/** Lets others have a regular file. A pipe stays open, or its reader would leave. */
void ff_lfv_file_release(LFVResultFile *file);

void ff_lfv_file_free(LFVResultFile *file);

#endif /* LFV_FILTER_RESULTS_FILE_H */
