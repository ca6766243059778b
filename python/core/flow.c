/*
 * Puts arrays into a graph, and takes frames or their rows out.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "core.h"

#include <math.h>

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/time.h>

static int send_frame(Graph *g, AVFrame *frame, int copies)
{
    const int ret = copies ? av_frame_make_writable(frame) : 0;

    return ret < 0 ? ret : av_buffersrc_add_frame(g->source, frame);
}

static PyObject *push_array(PyObject *module, PyObject *args)
{
    unsigned long long address;
    int pitch, copies, ret;
    PyObject *owner;
    AVFrame *frame;
    long long pts;
    Graph *g;

    if (!PyArg_ParseTuple(args, "O&OKiLp", core_to_graph, &g, &owner, &address, &pitch, &pts,
                          &copies))
        return NULL;
    if (!(frame = av_frame_alloc()))
        return PyErr_NoMemory();
    frame->format = g->blank->format;
    frame->width = g->blank->width;
    frame->height = g->blank->height;
    frame->data[0] = (uint8_t *)(uintptr_t)address;
    frame->linesize[0] = pitch;
    frame->pts = pts;
    frame->duration = 1;
    frame->buf[0] =
        av_buffer_create(frame->data[0], 0, core_release, owner, AV_BUFFER_FLAG_READONLY);
    if (frame->buf[0])
        Py_INCREF(owner);
    ret = frame->buf[0] ? av_buffer_replace(&frame->hw_frames_ctx, g->blank->hw_frames_ctx)
                        : AVERROR(ENOMEM);
    if (ret >= 0)
        RUN(g, ret = send_frame(g, frame, copies));
    av_frame_free(&frame);
    return core_result(ret);
}

static PyObject *end_arrays(PyObject *module, PyObject *args)
{
    long long pts;
    Graph *g;
    int ret;

    if (!PyArg_ParseTuple(args, "O&L", core_to_graph, &g, &pts))
        return NULL;
    RUN(g, ret = av_buffersrc_close(g->source, pts, 0));
    return core_result(ret);
}

static double time_of(const Graph *g, int64_t pts)
{
    const AVRational unit = av_buffersink_get_time_base(g->sink);

    return pts == AV_NOPTS_VALUE ? NAN : (double)pts * unit.num / unit.den;
}

static PyObject *pull_frame(PyObject *module, PyObject *capsule)
{
    AVFrame *frame;
    Graph *g;
    int ret;

    if (!core_to_graph(capsule, &g))
        return NULL;
    if (!(frame = av_frame_alloc()))
        return PyErr_NoMemory();
    RUN(g, ret = av_buffersink_get_frame(g->sink, frame));
    if (ret >= 0) {
        const double time = time_of(g, frame->pts);
        PyObject *is_on_gpu = PyBool_FromLong(!!frame->hw_frames_ctx);

        return Py_BuildValue("NdN", core_wrap_frame(frame), time, is_on_gpu);
    }
    av_frame_free(&frame);
    return core_result(ret == AVERROR(EAGAIN) || ret == AVERROR_EOF ? 0 : ret);
}

typedef struct Batch {
    AVBPrint rows;
    int nb_frames;
    double end; ///< of the last frame, in seconds
} Batch;

static int fill_batch(Graph *g, Batch *batch, double seconds)
{
    const int64_t deadline = av_gettime_relative() + (int64_t)(seconds * 1e6);
    AVFrame *frame = av_frame_alloc();
    int ret = frame ? 0 : AVERROR(ENOMEM);

    while (ret >= 0 && av_gettime_relative() < deadline &&
           (ret = av_buffersink_get_frame(g->sink, frame)) >= 0) {
        core_add_rows(&batch->rows, frame);
        batch->nb_frames++;
        batch->end = time_of(g, frame->pts) + time_of(g, frame->duration);
        av_frame_unref(frame);
    }
    av_frame_free(&frame);
    return av_bprint_is_complete(&batch->rows) ? ret : AVERROR(ENOMEM);
}

/* Taking the GIL for each frame would let a busy Python thread set the pace. */
static PyObject *pull_rows(PyObject *module, PyObject *args)
{
    Batch batch = { .end = NAN };
    PyObject *result;
    double seconds;
    Graph *g;
    int ret;

    if (!PyArg_ParseTuple(args, "O&d", core_to_graph, &g, &seconds))
        return NULL;
    av_bprint_init(&batch.rows, 0, AV_BPRINT_SIZE_UNLIMITED);
    RUN(g, ret = fill_batch(g, &batch, seconds));
    result = Py_BuildValue(
        "yidNz", batch.rows.str, batch.nb_frames, batch.end, PyBool_FromLong(ret >= 0),
        ret >= 0 || ret == AVERROR(EAGAIN) || ret == AVERROR_EOF ? NULL : av_err2str(ret));
    av_bprint_finalize(&batch.rows, NULL);
    return result;
}

PyMethodDef core_flow_functions[] = {
    { "push_array", push_array, METH_VARARGS },
    { "end_arrays", end_arrays, METH_VARARGS },
    { "pull_frame", pull_frame, METH_O },
    { "pull_rows", pull_rows, METH_VARARGS },
    { NULL },
};
