/*
 * Slices on POSIX threads, for programs without FFmpeg's pool.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_THREADS_H
#define LFV_TOOLS_THREADS_H

#include "vision/base/task.h"

/** One thread for each processor. */
LFVThreads lfv_all_processors(void);

#endif /* LFV_TOOLS_THREADS_H */
