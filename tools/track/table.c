/*
 * Adds columns to a stats file.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "table.h"

typedef struct Writer {
    FILE *from, *to;
    AddedColumns added;
    int decimals; ///< of scaled lengths
    char *line;
    size_t room;
    int is_short; ///< the stats file has ended early
} Writer;

static void copy_line(Writer *w)
{
    const ssize_t length = getline(&w->line, &w->room, w->from);

    w->is_short |= length < 1;
    if (length > 0)
        fwrite(w->line, 1, length - 1, w->to);
}

static void write_row(void *writer, Row *row)
{
    Writer *w = writer;

    copy_line(w);
    /* What would be rounded up to 360 is 0. */
    if (w->added.heading && isnan(row->heading))
        fputc(',', w->to);
    else if (w->added.heading)
        fprintf(w->to, ",%.2f", fmod(round(row->heading * 100.0), 36000) / 100);
    if (w->added.scale_y)
        fprintf(w->to, ",%.*f,%.*f", w->decimals, row->at.x * w->added.scale_x, w->decimals,
                row->at.y * w->added.scale_y);
    fputc('\n', w->to);
}

static Status copy_rows(Writer *w, const Rows *rows)
{
    /* A pixel may be a micron, and the unit a metre. */
    while (w->added.scale_y && 20 * w->added.scale_y * pow(10, w->decimals - 4) < 1)
        w->decimals++;
    copy_line(w);
    fprintf(w->to, "%s%s\n", w->added.heading ? ",heading" : "",
            w->added.scale_y ? ",x_scaled,y_scaled" : "");
    if (rows_visit(rows, 0, write_row, w))
        return STATUS_ERROR;
    if (w->is_short || fgetc(w->from) != EOF)
        return complain(STATUS_ERROR,
                        "The filter's file does not have the rows that its frames had.");
    return STATUS_DONE;
}

Status write_table(const char *to, const char *from, const Rows *rows, AddedColumns added)
{
    Writer w = { fopen(from, "re"), fopen(to, "we"), added, .decimals = 4 };
    Status status = w.from && w.to ? copy_rows(&w, rows) : STATUS_DONE;
    int has_failed = !w.from || !w.to || ferror(w.to);

    has_failed |= w.to && fclose(w.to);
    if (!status && has_failed)
        status = complain(STATUS_ERROR, "'%s' cannot be written: %s.", to, strerror(errno));
    if (w.from)
        fclose(w.from);
    remove(from);
    free(w.line);
    return status;
}
