/*
 * Results as records in a frame's side data.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_RECORD_H
#define LFV_FILTER_RESULTS_RECORD_H

#include "libavutil/frame.h"

#include "vision/base/result.h"

/* libavutil removes side data only by type, so ours is first given a type that nothing has. */
#define LFV_SIDE_DATA_TO_REMOVE ((enum AVFrameSideDataType)INT_MAX)

/**
 * Replaces the frame's record of this kind. One that is too large for an encoder is followed by an
 * excerpt that is not.
 */
int ff_lfv_record_write(AVFrame *frame, const LFVResult *result);

/**
 * Reads a record, all but its projections. The caller frees result->objects with av_free().
 * @return 1, 0 if the frame has none, or an error, which has been logged
 */
int ff_lfv_record_read(void *log, LFVResult *result, const AVFrame *frame, int kind);

/** Replaces dst's record of this kind by that of src. Returns 1, or 0 if src has none. */
int ff_lfv_record_copy(AVFrame *dst, const AVFrame *src, int kind);

void ff_lfv_record_remove(AVFrame *frame, int kind);

/** For a filter that is there to use records. Starts zeroed. */
typedef struct LFVRecordWatch {
    int had_frame, had_record, had_excerpt;
} LFVRecordWatch;

/** @param frame may be NULL, for one that did not come */
void ff_lfv_record_watch(LFVRecordWatch *watch, const AVFrame *frame);

/** Warns if frames have come, and none had a record. */
void ff_lfv_record_watch_close(void *log, const LFVRecordWatch *watch);

#endif /* LFV_FILTER_RESULTS_RECORD_H */
