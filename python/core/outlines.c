/*
 * Reads the outlines of blobs from a frame's record.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "core.h"

#include <libavfilter/lavfi_vision.h>

/* The id of an object, and the x and y of its points, from the corner of its box, as int64. */
static PyObject *read_outline(const LFVRecord *record, int index)
{
    LFVRecordObject object;
    PyObject *points;
    uint32_t length;
    int64_t *point;
    int ret;

    if ((ret = lfv_record_object(&object, record, index)) < 0)
        return core_result(ret);
    length = object.outline_first == LFV_RECORD_NO_OUTLINE ? 0 : object.outline_length;
    if (!(points = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)(2 * sizeof(*point) * length))))
        return NULL;
    point = (int64_t *)PyByteArray_AsString(points);
    for (uint32_t i = 0; i < length; i++, point += 2) {
        lfv_record_outline_point(&point[0], &point[1], record, &object, i);
        point[0] -= object.x1;
        point[1] -= object.y1;
    }
    return Py_BuildValue("LN", (long long)object.id, points);
}

static PyObject *frame_outlines(PyObject *module, PyObject *capsule)
{
    PyObject *outlines;
    LFVRecord record;
    AVFrame *frame;

    if (!core_to_frame(capsule, &frame))
        return NULL;
    if (lfv_record_find(&record, frame, LFV_RECORD_BLOBS) < 0 ||
        !(record.flags & LFV_RECORD_OUTLINES))
        Py_RETURN_NONE;
    outlines = PyList_New(record.nb_objects);
    for (int i = 0; outlines && i < record.nb_objects; i++) {
        PyObject *outline = read_outline(&record, i);

        if (!outline || PyList_SetItem(outlines, i, outline) < 0)
            Py_CLEAR(outlines);
    }
    return outlines;
}

PyMethodDef core_outline_functions[] = {
    { "frame_outlines", frame_outlines, METH_O },
    { NULL },
};
