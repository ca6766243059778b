/*
 * Writes track.csv: the filter's own rows, with the columns that only the whole run can give.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_TABLE_H
#define LFV_TOOLS_TRACK_TABLE_H

#include "rows.h"

typedef struct AddedColumns {
    int heading;
    double scale_x, scale_y; ///< 0 leaves x_scaled and y_scaled out
} AddedColumns;

/** @param from the stats file of the same rows, which is used up */
Status write_table(const char *to, const char *from, const Rows *rows, AddedColumns added);

#endif /* LFV_TOOLS_TRACK_TABLE_H */
