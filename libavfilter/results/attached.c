/*
 * A frame's rows of the CSV, attached to that frame as text or as a table of numbers.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "attached.h"
#include "base/host.h"
#include "fields.h"
#include "lavfi_vision.h"
#include "record.h"
#include "rows.h"

/* So many rows are filled together, a column at a time, so that its type is looked up only once. */
#define ROWS_AT_ONCE 32

static void describe_table(LFVAttachedRows *rows)
{
    AVBPrint *header = &rows->table_header;

    av_bprint_append_data(header, LFV_TABLE_UUID, sizeof(LFV_TABLE_UUID) - 1);
    for (int i = 0; i < rows->columns.count; i++)
        av_bprintf(header, "%s%s:%c8", i ? "," : "", rows->columns.list[i]->name, rows->types[i]);
    av_bprint_chars(header, 0, sizeof(LFVCell) - header->len % sizeof(LFVCell));
}

static void set_columns(LFVAttachedRows *rows, unsigned traits)
{
    ff_lfv_rows_uninit(rows);
    av_bprint_init(&rows->text, 0, AV_BPRINT_SIZE_UNLIMITED);
    av_bprint_init(&rows->table_header, 0, AV_BPRINT_SIZE_UNLIMITED);
    rows->traits = traits;
    ff_lfv_list_columns(&rows->columns, traits, LFV_IN_TEXT);
    for (int i = 0; i < rows->columns.count; i++)
        rows->types[i] = ff_lfv_is_always_whole(rows->columns.list[i], traits) ? 'i' : 'f';
    rows->types[rows->columns.count] = 0;
    ff_lfv_print_header(&rows->text, LFV_STATS_CSV, traits);
    describe_table(rows);
}

static int attach_text(LFVAttachedRows *rows, AVFrame *frame, const LFVResult *result,
                       int64_t number, double time)
{
    const unsigned header_length = rows->text.len;
    int ret;

    if (result)
        ff_lfv_print_rows(&rows->text, LFV_STATS_CSV, number, time, result);
    if (!av_bprint_is_complete(&rows->text))
        return AVERROR(ENOMEM);
    ret = av_dict_set(&frame->metadata, "lavfi.rows", rows->text.str, 0);
    rows->text.str[rows->text.len = header_length] = 0;
    return ret < 0 ? ret : av_dict_set(&frame->metadata, "lavfi.row_types", rows->types, 0);
}

static void remove_table(AVFrame *frame)
{
    AVFrameSideData *table = lfv_table_find(frame);

    if (table) {
        table->type = LFV_SIDE_DATA_TO_REMOVE;
        av_frame_remove_side_data(frame, LFV_SIDE_DATA_TO_REMOVE);
    }
}

static void fill_table(LFVCell *cells, const LFVAttachedRows *rows, const LFVResult *result,
                       int64_t number, double time)
{
    const int width = rows->columns.count, height = ff_lfv_count_rows(result);
    LFVRow some[ROWS_AT_ONCE];

    for (int first = 0; first < height; first += ROWS_AT_ONCE) {
        const int count = FFMIN(height - first, ROWS_AT_ONCE);

        for (int i = 0; i < count; i++) {
            some[i].frame = number;
            some[i].pts_time = time;
            ff_lfv_fill_row(&some[i], result, &ff_lfv_objects_of_rows(result)[first + i]);
        }
        for (int k = 0; k < width; k++)
            ff_lfv_round_cells(cells + (size_t)first * width + k, width, rows->columns.list[k],
                               rows->types[k], some, count);
    }
}

static int attach_table(void *log, const LFVAttachedRows *rows, AVFrame *frame,
                        const LFVResult *result, int64_t number, double time)
{
    const AVBPrint *header = &rows->table_header;
    const size_t width = rows->columns.count, height = result ? ff_lfv_count_rows(result) : 0;
    const size_t size = header->len + width * height * sizeof(LFVCell);
    AVFrameSideData *table;

    if (LFV_MISSING_LARGE_SEI && size > LFV_RECORD_MAX_SIZE)
        return ff_lfv_lacks_patch(log, LFV_MISSING_LARGE_SEI, "A table of more than 512 KiB",
                                  "use attach_rows");
    remove_table(frame);
    if (!av_bprint_is_complete(header) ||
        !(table = av_frame_new_side_data(frame, AV_FRAME_DATA_SEI_UNREGISTERED, size)))
        return AVERROR(ENOMEM);
    memcpy(table->data, header->str, header->len);
    if (result)
        fill_table((LFVCell *)(table->data + header->len), rows, result, number, time);
    return 0;
}

int ff_lfv_rows_attach(void *log, LFVAttachedRows *rows, AVFrame *frame, unsigned traits,
                       const LFVResult *result, int64_t number, double time)
{
    int ret = 0;

    if ((rows->as_text || rows->as_table) && rows->traits != traits)
        set_columns(rows, traits);
    if (rows->as_text)
        ret = attach_text(rows, frame, result, number, time);
    return ret >= 0 && rows->as_table ? attach_table(log, rows, frame, result, number, time) : ret;
}

void ff_lfv_rows_uninit(LFVAttachedRows *rows)
{
    av_bprint_finalize(&rows->text, NULL);
    av_bprint_finalize(&rows->table_header, NULL);
}

int ff_lfv_table_copy(AVFrame *dst, const AVFrame *src)
{
    const AVFrameSideData *table = lfv_table_find(src);

    if (!table)
        return 0;
    remove_table(dst);
    return av_frame_side_data_clone(&dst->side_data, &dst->nb_side_data, table, 0);
}
