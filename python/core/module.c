/*
 * The module, and what it knows without a graph.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "core.h"

#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>

static PyObject *failure;
locale_t core_locale;

PyObject *core_result(int ret)
{
    if (ret >= 0)
        Py_RETURN_NONE;
    PyErr_SetString(failure, av_err2str(ret));
    return NULL;
}

void core_release(void *object, uint8_t *unused)
{
    PyGILState_STATE state;

    /* An array library may let go of a picture as the process ends. */
    if (!Py_IsInitialized())
        return;
    state = PyGILState_Ensure();
    Py_DecRef(object);
    PyGILState_Release(state);
}

static PyObject *filter_flags(PyObject *module, PyObject *args)
{
    const AVFilter *filter;
    const char *name;

    if (!PyArg_ParseTuple(args, "s", &name))
        return NULL;
    filter = avfilter_get_by_name(name);
    return filter ? PyLong_FromLong(filter->flags) : Py_NewRef(Py_None);
}

static PyObject *filter_has_option(PyObject *module, PyObject *args)
{
    const char *name, *option;
    const AVFilter *filter;

    if (!PyArg_ParseTuple(args, "ss", &name, &option))
        return NULL;
    filter = avfilter_get_by_name(name);
    return PyBool_FromLong(
        filter && filter->priv_class &&
        av_opt_find((void *)&filter->priv_class, option, NULL, 0, AV_OPT_SEARCH_FAKE_OBJ));
}

static PyObject *describe_format(PyObject *module, PyObject *args)
{
    const AVPixFmtDescriptor *desc;
    const char *name;

    if (!PyArg_ParseTuple(args, "s", &name))
        return NULL;
    if (!(desc = av_pix_fmt_desc_get(av_get_pix_fmt(name))))
        Py_RETURN_NONE;
    return Py_BuildValue("Kii", (unsigned long long)desc->flags, av_get_padded_bits_per_pixel(desc),
                         desc->flags & AV_PIX_FMT_FLAG_BAYER ? av_get_bits_per_pixel(desc)
                                                             : desc->comp->depth);
}

static int64_t read_duration(const char *path)
{
    AVFormatContext *format = NULL;
    int64_t duration = 0;

    if (avformat_open_input(&format, path, NULL, NULL) >= 0 &&
        avformat_find_stream_info(format, NULL) >= 0)
        duration = FFMAX(format->duration, 0);
    avformat_close_input(&format);
    return duration;
}

static PyObject *file_duration(PyObject *module, PyObject *args)
{
    const char *path;
    int64_t duration;

    if (!PyArg_ParseTuple(args, "y", &path))
        return NULL;
    WITHOUT_GIL(duration = read_duration(path));
    return PyFloat_FromDouble((double)duration / AV_TIME_BASE);
}

static PyMethodDef functions[] = {
    { "filter_flags", filter_flags, METH_VARARGS },
    { "filter_has_option", filter_has_option, METH_VARARGS },
    { "describe_format", describe_format, METH_VARARGS },
    { "file_duration", file_duration, METH_VARARGS },
    { NULL },
};

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void)
{
    static PyModuleDef definition = { PyModuleDef_HEAD_INIT, "lavfi_vision._core", NULL, -1,
                                      functions };
    PyObject *module;

    if (!(core_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0)) || core_log_init())
        return PyErr_NoMemory();
    module = PyModule_Create(&definition);
    if (!module || !(failure = PyErr_NewException("lavfi_vision._core.Failure", NULL, NULL)) ||
        PyModule_AddObjectRef(module, "Failure", failure) < 0 ||
        PyModule_AddIntMacro(module, AVFILTER_FLAG_METADATA_ONLY) < 0 ||
        PyModule_AddIntMacro(module, AV_PIX_FMT_FLAG_BE) < 0 ||
        PyModule_AddIntMacro(module, AV_PIX_FMT_FLAG_FLOAT) < 0 ||
        PyModule_AddIntMacro(module, AV_PIX_FMT_FLAG_PLANAR) < 0 ||
        PyModule_AddIntMacro(module, AV_PIX_FMT_FLAG_RGB) < 0 ||
        PyModule_AddIntMacro(module, AV_PIX_FMT_FLAG_PAL) < 0 ||
        PyModule_AddIntMacro(module, AV_PIX_FMT_FLAG_BAYER) < 0 ||
        PyModule_AddFunctions(module, core_building_functions) < 0 ||
        PyModule_AddFunctions(module, core_outline_functions) < 0 ||
        PyModule_AddFunctions(module, core_dlpack_functions) < 0 ||
        PyModule_AddFunctions(module, core_flow_functions) < 0 ||
        PyModule_AddFunctions(module, core_frame_functions) < 0 ||
        PyModule_AddFunctions(module, core_gpu_functions) < 0 ||
        PyModule_AddFunctions(module, core_graph_functions) < 0 ||
        PyModule_AddFunctions(module, core_row_functions) < 0) {
        Py_XDECREF(module);
        return NULL;
    }
    /* The wheel's libavutil has a name of its own, so no other package's messages come here. */
    av_log_set_callback(core_log);
    return module;
}
