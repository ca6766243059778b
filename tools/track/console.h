/*
 * What the program tells its user: errors, the exit status and progress.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_CONSOLE_H
#define LFV_TOOLS_TRACK_CONSOLE_H

#include <stdint.h>

/** What the functions of this program return, unless they say otherwise; and the exit status. */
typedef enum Status {
    STATUS_DONE,
    STATUS_ERROR,
    STATUS_NOTHING_FOUND,
    STATUS_DOUBTFUL,
} Status;

typedef struct Progress {
    int64_t total;        ///< frames
    int64_t start, shown; ///< in microseconds
} Progress;

/** Prints a sentence on standard error, and returns the status. */
Status complain(Status status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/** While it is on, complain() prints nothing. */
void keep_quiet(int on);

/** Ends the program, for want of something that no video could do without. */
void die(const char *why) __attribute__((noreturn));

/** Ends the program if memory has run out. */
void *must(void *allocated) __attribute__((returns_nonnull));

/** From now on, FFmpeg's errors are kept for ffmpeg_error(), and not printed. */
void catch_ffmpeg_errors(void);

/** The cause of this thread's last failure in FFmpeg, as a sentence. It is then forgotten. */
const char *ffmpeg_error(int code);

/** Whether FFmpeg's warnings about a recording are printed. It is read often, so at first they are
 * not. */
void show_warnings(int show);

Progress progress_begin(int64_t total);

/** Shows the share that is done and the time that is left, now and then. */
void progress_show(Progress *progress, int64_t done);
void progress_end(const Progress *progress);

#endif /* LFV_TOOLS_TRACK_CONSOLE_H */
