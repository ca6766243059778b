/*
 * How many frames the filters of a graph take at once.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_BASE_BATCH_SIZE_H
#define LFV_FILTER_BASE_BATCH_SIZE_H

#include "roles.h"

/**
 * The most frames of this format and size in a batch. It is 1 if batches gain nothing, or if a
 * filter that ran ahead of those after it would change the results.
 * @param pix_fmt for CUDA frames, the format inside
 */
int ff_lfv_batch_size(AVFilterContext *ctx, int cuda, enum AVPixelFormat pix_fmt, int w, int h);

/** Whether one of our filters can take several frames at once. */
int ff_lfv_takes_batches(const AVFilterContext *ctx);

/** Whether so many frames are better taken at once than one by one. */
int ff_lfv_is_worth_a_batch(AVFilterContext *ctx, int cuda, int count);

/** Whether a filter before this one has frames that it has yet to pass on. */
int ff_lfv_more_frames_are_coming(const AVFilterContext *ctx);

#endif /* LFV_FILTER_BASE_BATCH_SIZE_H */
