/*
 * A filter graph from its text to its end. building.c connects it to its sources and its sink.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "core.h"

#include <libavutil/mem.h>

#define CAPSULE "lavfi_vision.graph"

static void close_filters(Graph *g)
{
    /* In a fork, this would wait for threads that are not there, and write the parent's files. */
    if (g->process != getpid())
        return;
    avfilter_graph_segment_free(&g->text);
    avfilter_graph_free(&g->graph);
    for (int i = 0; i < g->nb_inputs; i++)
        av_frame_free(&g->inputs[i].blank);
}

static void free_capsule(PyObject *capsule)
{
    Graph *g = PyCapsule_GetPointer(capsule, CAPSULE);

    WITHOUT_GIL(close_filters(g));
    av_bprint_finalize(&g->log.text, NULL);
    av_free(g);
}

int core_to_graph(PyObject *capsule, void *out)
{
    const Graph *g = *(Graph **)out = PyCapsule_GetPointer(capsule, CAPSULE);

    if (g && !g->graph)
        PyErr_SetString(PyExc_ValueError, "the graph is closed");
    else if (g && g->process != getpid())
        PyErr_SetString(PyExc_RuntimeError,
                        "the graph belongs to the parent process; make a new one after a fork");
    return g && g->graph && g->process == getpid();
}

static PyObject *new_graph(PyObject *module, PyObject *unused)
{
    Graph *g = av_mallocz(sizeof(*g));
    PyObject *capsule = g ? PyCapsule_New(g, CAPSULE, free_capsule) : NULL;

    if (capsule)
        g->process = getpid();
    if (capsule && (g->graph = avfilter_graph_alloc())) {
        av_bprint_init(&g->log.text, 0, AV_BPRINT_SIZE_UNLIMITED);
        g->graph->opaque = &g->log;
        return capsule;
    }
    if (!capsule)
        av_free(g);
    Py_XDECREF(capsule);
    return PyErr_NoMemory();
}

AVFilterParams *core_filter_at(const Graph *g, size_t index)
{
    for (size_t i = 0; i < g->text->nb_chains; index -= g->text->chains[i++]->nb_filters)
        if (index < g->text->chains[i]->nb_filters)
            return g->text->chains[i]->filters[index];
    return NULL;
}

static PyObject *parse_graph(PyObject *module, PyObject *args)
{
    const AVFilterParams *filter;
    const char *text;
    PyObject *names;
    Graph *g;
    int ret;

    if (!PyArg_ParseTuple(args, "O&y", core_to_graph, &g, &text))
        return NULL;
    RUN(g, ret = avfilter_graph_segment_parse(g->graph, text, 0, &g->text));
    names = ret < 0 ? core_result(ret) : PyList_New(0);
    for (size_t i = 0; names && (filter = core_filter_at(g, i)); i++) {
        PyObject *name = PyUnicode_DecodeFSDefault(filter->filter_name);

        if (!name || PyList_Append(names, name) < 0)
            Py_CLEAR(names);
        Py_XDECREF(name);
    }
    return names;
}

int core_to_options(PyObject *dict, void *options)
{
    PyObject *key, *value;

    for (Py_ssize_t at = 0; PyDict_Next(dict, &at, &key, &value);) {
        const char *name, *text;

        if (!PyArg_Parse(key, "s", &name) || !PyArg_Parse(value, "y", &text))
            return 0;
        if (av_dict_set(options, name, text, 0) < 0)
            return !!PyErr_NoMemory();
    }
    return 1;
}

static PyObject *change_filter(PyObject *module, PyObject *args)
{
    AVDictionary *options = NULL;
    AVFilterParams *filter;
    const char *name;
    int index, ret;
    Graph *g;

    if (!PyArg_ParseTuple(args, "O&isO&", core_to_graph, &g, &index, &name, core_to_options,
                          &options)) {
        av_dict_free(&options);
        return NULL;
    }
    filter = core_filter_at(g, index);
    av_free(filter->filter_name);
    filter->filter_name = av_strdup(name);
    ret = filter->filter_name ? av_dict_copy(&filter->opts, options, AV_DICT_DONT_OVERWRITE)
                              : AVERROR(ENOMEM);
    av_dict_free(&options);
    return core_result(ret);
}

static PyObject *close_graph(PyObject *module, PyObject *capsule)
{
    Graph *g = PyCapsule_GetPointer(capsule, CAPSULE);

    if (!g)
        return NULL;
    RUN(g, close_filters(g));
    Py_RETURN_NONE;
}

static PyObject *take_messages(PyObject *module, PyObject *capsule)
{
    Graph *g = PyCapsule_GetPointer(capsule, CAPSULE);

    return g ? core_log_take(&g->log) : NULL;
}

PyMethodDef core_graph_functions[] = {
    { "new_graph", new_graph, METH_NOARGS },          { "parse_graph", parse_graph, METH_VARARGS },
    { "change_filter", change_filter, METH_VARARGS }, { "close_graph", close_graph, METH_O },
    { "take_messages", take_messages, METH_O },       { NULL },
};
