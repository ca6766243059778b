/*
 * A frame's rows of the CSV, attached to that frame as text or as a table of numbers.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_ATTACHED_H
#define LFV_FILTER_RESULTS_ATTACHED_H

#include "libavutil/bprint.h"
#include "libavutil/frame.h"

#include "columns.h"

/** It starts as zeros. */
typedef struct LFVAttachedRows {
    int as_text, as_table; ///< the options attach_rows and attach_table

    /* These are made anew only when the columns change. */
    unsigned traits;
    LFVColumns columns;
    char types[LFV_MAX_COLUMNS + 1]; ///< i if every row has a whole number there, and else f
    AVBPrint text;                   ///< between frames, only the header of the CSV
    AVBPrint table_header;
} LFVAttachedRows;

/**
 * Replaces those that an earlier filter has attached in the same form.
 * @param result NULL attaches only the header
 * @param time   in seconds; NaN if the frame has none
 */
int ff_lfv_rows_attach(void *log, LFVAttachedRows *rows, AVFrame *frame, unsigned traits,
                       const LFVResult *result, int64_t number, double time);

void ff_lfv_rows_uninit(LFVAttachedRows *rows);

/** Gives dst the table of src, if that has one, in place of its own. */
int ff_lfv_table_copy(AVFrame *dst, const AVFrame *src);

#endif /* LFV_FILTER_RESULTS_ATTACHED_H */
