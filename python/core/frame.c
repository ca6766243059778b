/*
 * What a frame holds, and where.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "core.h"

#include <libavutil/hwcontext.h>
#include <libswscale/swscale.h>

#define CAPSULE "lavfi_vision.frame"

static void free_capsule(PyObject *capsule)
{
    AVFrame *frame = PyCapsule_GetPointer(capsule, CAPSULE);

    av_frame_free(&frame);
}

int core_to_frame(PyObject *capsule, void *out)
{
    return !!(*(AVFrame **)out = PyCapsule_GetPointer(capsule, CAPSULE));
}

PyObject *core_wrap_frame(AVFrame *frame)
{
    PyObject *capsule = PyCapsule_New(frame, CAPSULE, free_capsule);

    if (!capsule)
        av_frame_free(&frame);
    return capsule;
}

const AVPixFmtDescriptor *core_inner_format(const AVFrame *frame)
{
    return av_pix_fmt_desc_get(
        frame->hw_frames_ctx ? ((const AVHWFramesContext *)frame->hw_frames_ctx->data)->sw_format
                             : frame->format);
}

static PyObject *describe_component(const AVFrame *frame, const AVPixFmtDescriptor *desc, int index)
{
    const AVComponentDescriptor *c = &desc->comp[index];
    const int is_chroma = index == 1 || index == 2;
    const int log2_w = is_chroma ? desc->log2_chroma_w : 0;
    const int log2_h = is_chroma ? desc->log2_chroma_h : 0;
    const int w = frame->width - (int)(frame->crop_left + frame->crop_right);
    const int h = frame->height - (int)(frame->crop_top + frame->crop_bottom);
    const uint8_t *first = frame->data[c->plane] + c->offset +
                           (ptrdiff_t)(frame->crop_top >> log2_h) * frame->linesize[c->plane] +
                           (frame->crop_left >> log2_w) * c->step;

    return Py_BuildValue("Kiiiiii", (unsigned long long)(uintptr_t)first, AV_CEIL_RSHIFT(h, log2_h),
                         AV_CEIL_RSHIFT(w, log2_w), frame->linesize[c->plane], c->step, c->depth,
                         c->shift);
}

static PyObject *describe_frame(PyObject *module, PyObject *capsule)
{
    AVFrame *frame = PyCapsule_GetPointer(capsule, CAPSULE);
    const AVPixFmtDescriptor *desc;
    PyObject *components;

    if (!frame)
        return NULL;
    desc = core_inner_format(frame);
    components = PyTuple_New(desc->nb_components);
    for (int i = 0; components && i < desc->nb_components; i++) {
        PyObject *component = describe_component(frame, desc, i);

        if (!component || PyTuple_SetItem(components, i, component) < 0)
            Py_CLEAR(components);
    }
    return Py_BuildValue("sKN", desc->name, (unsigned long long)desc->flags, components);
}

static PyObject *frame_is_shared(PyObject *module, PyObject *capsule)
{
    AVFrame *frame = PyCapsule_GetPointer(capsule, CAPSULE);

    return frame ? PyBool_FromLong(!av_frame_is_writable(frame)) : NULL;
}

static int copy_to_host(AVFrame *copy, const AVFrame *frame)
{
    int ret;

    if (frame->hw_frames_ctx) {
        ret = av_hwframe_transfer_data(copy, frame, 0);
    } else {
        copy->format = frame->format;
        copy->width = frame->width;
        copy->height = frame->height;
        if ((ret = av_frame_get_buffer(copy, 0)) >= 0)
            ret = av_frame_copy(copy, frame);
    }
    return ret < 0 ? ret : av_frame_copy_props(copy, frame);
}

static PyObject *copy_frame_to_host(PyObject *module, PyObject *capsule)
{
    const AVFrame *frame = PyCapsule_GetPointer(capsule, CAPSULE);
    AVFrame *copy = frame ? av_frame_alloc() : NULL;
    int ret;

    if (!copy)
        return frame ? PyErr_NoMemory() : NULL;
    WITHOUT_GIL(ret = copy_to_host(copy, frame));
    if (ret >= 0)
        return core_wrap_frame(copy);
    av_frame_free(&copy);
    return core_result(ret);
}

static int convert(AVFrame *out, const AVFrame *frame, const char *format)
{
    SwsContext *scaler = sws_alloc_context();
    AVFrame *in = av_frame_clone(frame);
    int ret = scaler && in ? av_frame_apply_cropping(in, AV_FRAME_CROP_UNALIGNED) : AVERROR(ENOMEM);

    if (ret >= 0) {
        out->format = av_get_pix_fmt(format);
        out->width = in->width;
        out->height = in->height;
        /* The scaler refuses to change these, or to weave two fields. */
        in->color_primaries = AVCOL_PRI_UNSPECIFIED;
        in->color_trc = AVCOL_TRC_UNSPECIFIED;
        in->flags &= ~AV_FRAME_FLAG_INTERLACED;
        ret = sws_scale_frame(scaler, out, in);
    }
    sws_freeContext(scaler);
    av_frame_free(&in);
    return ret;
}

static PyObject *convert_frame(PyObject *module, PyObject *args)
{
    const char *format;
    AVFrame *frame, *out;
    int ret;

    if (!PyArg_ParseTuple(args, "O&s", core_to_frame, &frame, &format))
        return NULL;
    if (!(out = av_frame_alloc()))
        return PyErr_NoMemory();
    WITHOUT_GIL(ret = convert(out, frame, format));
    if (ret >= 0)
        return core_wrap_frame(out);
    av_frame_free(&out);
    return core_result(ret);
}

PyMethodDef core_frame_functions[] = {
    { "convert_frame", convert_frame, METH_VARARGS },
    { "describe_frame", describe_frame, METH_O },
    { "frame_is_shared", frame_is_shared, METH_O },
    { "copy_frame_to_host", copy_frame_to_host, METH_O },
    { NULL },
};
