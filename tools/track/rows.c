/*
 * The file of rows.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include <libavutil/mem.h>

#include "rows.h"

#define BLOCK 4096 /* rows */

void *by_id(ById *array, int64_t id, size_t size)
{
    if (id >= array->room) {
        const int64_t room = 2 * id + 16;

        array->list = must(av_realloc_array(array->list, room, size));
        memset((char *)array->list + array->room * size, 0, (room - array->room) * size);
        array->room = room;
    }
    array->count = FFMAX(array->count, id + 1);
    return (char *)array->list + id * size;
}

void by_id_free(ById *array)
{
    av_free(array->list);
    *array = (ById){ 0 };
}

static Status check(int is_done)
{
    return is_done ? STATUS_DONE
                   : complain(STATUS_ERROR,
                              "The temporary file for the rows cannot be written in the folder of "
                              "the results: %s.",
                              strerror(errno));
}

Status rows_open(Rows *rows, const char *path)
{
    *rows = (Rows){ fopen(path, "w+be") };
    return check(rows->file && !unlink(path));
}

void rows_close(Rows *rows)
{
    if (rows->file)
        fclose(rows->file);
    *rows = (Rows){ 0 };
}

static int seek(const Rows *rows, int64_t row)
{
    return !fseeko(rows->file, row * (off_t)sizeof(Row), SEEK_SET);
}

Status rows_append(Rows *rows, const Row *list, int count)
{
    rows->count += count;
    return check(!count || fwrite(list, sizeof(*list), count, rows->file) == (size_t)count);
}

Status rows_read(const Rows *rows, Row *list, int64_t first, int count)
{
    return check(seek(rows, first) &&
                 fread(list, sizeof(*list), count, rows->file) == (size_t)count);
}

Status rows_visit(const Rows *rows, int flags, void (*visit)(void *opaque, Row *row), void *opaque)
{
    const int backwards = flags & VISIT_BACKWARDS;
    Row *block = must(av_malloc_array(BLOCK, sizeof(*block)));
    Status status = STATUS_DONE;

    for (int64_t done = 0; !status && done < rows->count; done += BLOCK) {
        const int count = (int)FFMIN(rows->count - done, BLOCK);
        const int64_t first = backwards ? rows->count - done - count : done;

        if ((status = rows_read(rows, block, first, count)))
            break;
        for (int i = 0; i < count; i++)
            visit(opaque, &block[backwards ? count - 1 - i : i]);
        if (flags & VISIT_AND_KEEP)
            status = check(seek(rows, first) &&
                           fwrite(block, sizeof(*block), count, rows->file) == (size_t)count);
    }
    av_free(block);
    return status;
}
