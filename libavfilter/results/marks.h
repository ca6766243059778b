/*
 * All that a result leaves on a frame: its record, its metadata and its boxes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_MARKS_H
#define LFV_FILTER_RESULTS_MARKS_H

#include "libavutil/detection_bbox.h"
#include "libavutil/frame.h"

#include "record.h"

/** Replaces the record and the metadata of the result's kind. */
int ff_lfv_marks_attach(AVFrame *frame, const LFVResult *result);

/** Replaces the boxes of the result's kind, by none unless wanted. Other boxes stay. */
int ff_lfv_boxes_attach(AVFrame *frame, const LFVResult *result, int wanted);

/** The next box that is another filter's, from *index on, which it advances; or NULL. */
const AVDetectionBBox *ff_lfv_next_foreign_box(const AVFrame *frame, unsigned *index);

/** Adds (dx, dy) to every box. */
int ff_lfv_boxes_move(AVFrame *frame, int dx, int dy);

/** Gives dst the records, metadata, table and boxes of src, in place of its own of the same kinds.
 */
int ff_lfv_marks_copy(AVFrame *dst, const AVFrame *src);

/** As ff_lfv_record_read(), but it does not let a part of a result pass for the whole. */
int ff_lfv_marks_read(void *log, LFVRecordWatch *watch, LFVResult *result, const AVFrame *frame,
                      int kind);

/** Removes the record, the metadata and the boxes of one kind. */
int ff_lfv_marks_remove(AVFrame *frame, int kind);

/** Whether a filter has measured this on the frame, as opposed to a record from a file. */
int ff_lfv_marks_are_new(const AVFrame *frame, int kind);

#endif /* LFV_FILTER_RESULTS_MARKS_H */
