/*
 * The rows of a run. They wait in a file, so that memory does not grow with the video's length.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_ROWS_H
#define LFV_TOOLS_TRACK_ROWS_H

#include <math.h>
#include <stdio.h>

#include <libavutil/frame.h>

#include "vision/base/result.h"
#include "console.h"

/** One object in one frame. */
typedef struct Row {
    int64_t frame, id;
    double time;
    LFVPoint at;
    float area, length, width, angle;
    int merged;

    /* Since the last row of its id. */
    int gap; ///< frames; 0 if this is its first
    float dx, dy, turn;

    float lopsidedness; ///< of its outline, as in heading.h; or 0
    float later;        ///< for heading.c
    float heading;      ///< in degrees, or NaN
} Row;

static inline double step_of(const Row *row)
{
    return sqrtf(row->dx * row->dx + row->dy * row->dy);
}

typedef struct Rows {
    FILE *file;
    int64_t count;
} Rows;

/** A frame that the report may show. */
typedef struct Moment {
    int64_t frame;
    double time;
    AVFrame *picture; ///< or NULL
    int64_t first_row;
    int nb_rows;
    LFVPoint at; ///< what to look at; x is NaN for all of the picture
} Moment;

/** Something for each id. It starts zeroed. */
typedef struct ById {
    void *list;
    int64_t count, room;
} ById;

/** An element is zeroed until it is written. Earlier pointers into the list become invalid. */
void *by_id(ById *array, int64_t id, size_t size);
void by_id_free(ById *array);

/** The file has no name once this returns. */
Status rows_open(Rows *rows, const char *path);
void rows_close(Rows *rows);

Status rows_append(Rows *rows, const Row *list, int count);
Status rows_read(const Rows *rows, Row *list, int64_t first, int count);

enum VisitFlag {
    VISIT_BACKWARDS = 1,
    VISIT_AND_KEEP = 2, ///< what is changed in a row is written back
};

/** Calls visit for each row. @param flags a combination of VisitFlag */
Status rows_visit(const Rows *rows, int flags, void (*visit)(void *opaque, Row *row), void *opaque);

#endif /* LFV_TOOLS_TRACK_ROWS_H */
