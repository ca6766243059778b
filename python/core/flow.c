/*
 * Puts arrays into a graph, and takes frames or their rows out.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "core.h"

#include <math.h>

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/avassert.h>
#include <libavutil/time.h>

/** Pictures that lie at even steps in the memory of one object. */
typedef struct Pictures {
    PyObject *owner;
    unsigned long long address;
    int pitch, count;
    long long step, pts;
    long long plane_step; ///< from red to green, and on to blue; for planar RGB
} Pictures;

static int send_pictures(const Input *in, const Pictures *p, AVBufferRef *memory, int copies)
{
    const AVPixFmtDescriptor *desc = core_inner_format(in->blank);
    AVFrame *frame = av_frame_alloc();
    int ret = frame ? 0 : AVERROR(ENOMEM);

    for (int i = 0; ret >= 0 && i < p->count; i++) {
        frame->format = in->blank->format;
        frame->width = in->blank->width;
        frame->height = in->blank->height;
        for (int c = 0; c < (desc->flags & AV_PIX_FMT_FLAG_PLANAR ? 3 : 1); c++) {
            frame->data[desc->comp[c].plane] =
                (uint8_t *)(uintptr_t)(p->address + i * p->step + c * p->plane_step);
            frame->linesize[desc->comp[c].plane] = p->pitch;
        }
        frame->pts = p->pts + i;
        frame->duration = 1;
        if ((ret = av_buffer_replace(&frame->buf[0], memory)) >= 0 &&
            (ret = av_buffer_replace(&frame->hw_frames_ctx, in->blank->hw_frames_ctx)) >= 0 &&
            (!copies || (ret = av_frame_make_writable(frame)) >= 0))
            ret = av_buffersrc_add_frame(in->source, frame);
    }
    av_frame_free(&frame);
    return ret;
}

static PyObject *push_arrays(PyObject *module, PyObject *args)
{
    AVBufferRef *memory;
    int index, copies, ret;
    Pictures p;
    Graph *g;

    if (!PyArg_ParseTuple(args, "O&iOKiLiLLp", core_to_graph, &g, &index, &p.owner, &p.address,
                          &p.pitch, &p.plane_step, &p.count, &p.step, &p.pts, &copies))
        return NULL;
    av_assert0(index >= 0 && index < g->nb_inputs);
    memory = av_buffer_create((uint8_t *)(uintptr_t)p.address, 0, core_release, p.owner,
                              AV_BUFFER_FLAG_READONLY);
    if (!memory)
        return PyErr_NoMemory();
    Py_INCREF(p.owner);
    RUN(g, ret = send_pictures(&g->inputs[index], &p, memory, copies));
    av_buffer_unref(&memory);
    return core_result(ret);
}

static PyObject *end_arrays(PyObject *module, PyObject *args)
{
    long long pts;
    Graph *g;
    int ret = 0;

    if (!PyArg_ParseTuple(args, "O&L", core_to_graph, &g, &pts))
        return NULL;
    for (int i = 0; ret >= 0 && i < g->nb_inputs; i++)
        RUN(g, ret = av_buffersrc_close(g->inputs[i].source, pts, 0));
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
        ret = core_add_rows(&batch->rows, frame);
        batch->nb_frames++;
        batch->end = time_of(g, frame->pts) + time_of(g, frame->duration);
        av_frame_unref(frame);
    }
    av_frame_free(&frame);
    return ret;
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
        "y#idNz", batch.rows.str,
        (Py_ssize_t)(av_bprint_is_complete(&batch.rows) ? batch.rows.len : 0), batch.nb_frames,
        batch.end, PyBool_FromLong(ret >= 0),
        ret >= 0 || ret == AVERROR(EAGAIN) || ret == AVERROR_EOF ? NULL : av_err2str(ret));
    av_bprint_finalize(&batch.rows, NULL);
    return result;
}

PyMethodDef core_flow_functions[] = {
    { "push_arrays", push_arrays, METH_VARARGS },
    { "end_arrays", end_arrays, METH_VARARGS },
    { "pull_frame", pull_frame, METH_O },
    { "pull_rows", pull_rows, METH_VARARGS },
    { NULL },
};
