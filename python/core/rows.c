/*
 * Collects the tables of numbers that the option attach_table leaves on frames.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "core.h"

#include <libavfilter/lavfi_vision.h>

int core_add_rows(AVBPrint *rows, const AVFrame *frame)
{
    const AVFrameSideData *table = lfv_table_find(frame);
    const size_t header = table ? lfv_table_header_size(table) : 0,
                 skipped = rows->len ? header : 0;

    if (!table)
        return 0;
    if (rows->len && (rows->len < header || memcmp(rows->str, table->data, header) != 0)) {
        av_log(NULL, AV_LOG_ERROR, "The frames have rows with different columns.\n");
        return AVERROR_INPUT_CHANGED;
    }
    av_bprint_append_data(rows, (const char *)table->data + skipped, table->size - skipped);
    return av_bprint_is_complete(rows) ? 0 : AVERROR(ENOMEM);
}

static PyObject *frame_rows(PyObject *module, PyObject *capsule)
{
    const AVFrameSideData *table;
    AVFrame *frame;

    if (!core_to_frame(capsule, &frame))
        return NULL;
    table = lfv_table_find(frame);
    return PyByteArray_FromStringAndSize(table ? (const char *)table->data : "",
                                         table ? (Py_ssize_t)table->size : 0);
}

PyMethodDef core_row_functions[] = {
    { "frame_rows", frame_rows, METH_O },
    { NULL },
};
