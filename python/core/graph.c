/*
 * Parses a filter graph, and builds it between a source and a sink.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "core.h"

#include <libavfilter/buffersrc.h>
#include <libavutil/avstring.h>
#include <libavutil/hwcontext.h>
#include <libavutil/mem.h>
#include <libavutil/opt.h>

#define CAPSULE "lavfi_vision.graph"

static void close_filters(Graph *g)
{
    /* In a fork, this would wait for threads that are not there, and write the parent's files. */
    if (g->process != getpid())
        return;
    avfilter_graph_segment_free(&g->text);
    avfilter_graph_free(&g->graph);
    av_frame_free(&g->blank);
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

/* The filters of the text in their order, and NULL after the last. */
static AVFilterParams *filter_at(const Graph *g, size_t index)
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
    for (size_t i = 0; names && (filter = filter_at(g, i)); i++) {
        PyObject *name = PyUnicode_DecodeFSDefault(filter->filter_name);

        if (!name || PyList_Append(names, name) < 0)
            Py_CLEAR(names);
        Py_XDECREF(name);
    }
    return names;
}

/* A converter for "O&", from a dict of str and bytes. The caller frees the AVDictionary. */
static int to_options(PyObject *dict, void *options)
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

    if (!PyArg_ParseTuple(args, "O&isO&", core_to_graph, &g, &index, &name, to_options, &options)) {
        av_dict_free(&options);
        return NULL;
    }
    filter = filter_at(g, index);
    av_free(filter->filter_name);
    filter->filter_name = av_strdup(name);
    ret = filter->filter_name ? av_dict_copy(&filter->opts, options, AV_DICT_DONT_OVERWRITE)
                              : AVERROR(ENOMEM);
    av_dict_free(&options);
    return core_result(ret);
}

/* The source of arrays: buffer, which has its options, is told of the GPU that they lie on. */
static int describe_arrays(Graph *g, AVBufferRef *gpu)
{
    AVFrame *blank = g->blank = av_frame_alloc();
    AVBufferSrcParameters *par;
    AVHWFramesContext *frames;
    int ret;

    if (!blank)
        return AVERROR(ENOMEM);
    av_opt_get_image_size(g->source->priv, "video_size", 0, &blank->width, &blank->height);
    av_opt_get_pixel_fmt(g->source->priv, "pix_fmt", 0, &blank->format);
    if (!gpu)
        return 0;
    if (!(blank->hw_frames_ctx = av_hwframe_ctx_alloc(gpu)))
        return AVERROR(ENOMEM);
    frames = (AVHWFramesContext *)blank->hw_frames_ctx->data;
    frames->sw_format = blank->format;
    frames->format = blank->format = AV_PIX_FMT_CUDA;
    frames->width = blank->width;
    frames->height = blank->height;
    if ((ret = av_hwframe_ctx_init(blank->hw_frames_ctx)) < 0)
        return ret;
    if (!(par = av_buffersrc_parameters_alloc()))
        return AVERROR(ENOMEM);
    par->format = AV_PIX_FMT_CUDA;
    par->hw_frames_ctx = blank->hw_frames_ctx;
    ret = av_buffersrc_parameters_set(g->source, par);
    av_free(par);
    return ret;
}

static int add_filter(Graph *g, AVFilterContext **filter, const char *name)
{
    *filter = avfilter_graph_alloc_filter(g->graph, avfilter_get_by_name(name), name);
    return *filter ? 0 : AVERROR(ENOMEM);
}

typedef struct Source {
    const char *name;
    AVDictionary *options;
    const char *adapters; ///< the filters that follow it, as NAME,NAME=OPTIONS; may be empty
    AVBufferRef *gpu;
    int has_gpu_arrays;
} Source;

static int create_filters(Graph *g, Source *source)
{
    int ret;

    if ((ret = add_filter(g, &g->source, source->name)) < 0 ||
        (ret = add_filter(g, &g->sink, "buffersink")) < 0 ||
        (ret = avfilter_graph_segment_create_filters(g->text, 0)) < 0)
        return ret;
    for (unsigned i = 0; source->gpu && i < g->graph->nb_filters; i++) {
        AVFilterContext *filter = g->graph->filters[i];

        if (filter->filter->flags & AVFILTER_FLAG_HWDEVICE &&
            (ret = av_buffer_replace(&filter->hw_device_ctx, source->gpu)) < 0)
            return ret;
    }
    if ((ret = av_opt_set_dict2(g->source, &source->options, AV_OPT_SEARCH_CHILDREN)) < 0 ||
        (!strcmp(source->name, "buffer") &&
         (ret = describe_arrays(g, source->has_gpu_arrays ? source->gpu : NULL)) < 0) ||
        (ret = avfilter_init_str(g->source, NULL)) < 0)
        return ret;
    return avfilter_init_str(g->sink, NULL);
}

/* Links them to the source, and sets the last filter of that chain. */
static int add_adapters(Graph *g, const Source *source, AVFilterContext **last)
{
    char list[128], *rest = list;
    int ret = 0;

    av_strlcpy(list, source->adapters, sizeof(list));
    *last = g->source;
    for (char *item; ret >= 0 && (item = av_strtok(NULL, ",", &rest));) {
        AVFilterContext *before = *last;
        char *options;

        if ((ret = add_filter(g, last, av_strtok(item, "=", &options))) >= 0 &&
            (ret = av_buffer_replace(&(*last)->hw_device_ctx, source->gpu)) >= 0 &&
            (ret = avfilter_init_str(*last, options)) >= 0)
            ret = avfilter_link(before, 0, *last, 0);
    }
    return ret;
}

/* FFmpeg leaves the options that a filter does not have, and does not name them. */
static int apply_options(Graph *g)
{
    const int ret = avfilter_graph_segment_apply_opts(g->text, 0);
    const AVFilterParams *filter;

    for (size_t i = 0; ret == AVERROR_OPTION_NOT_FOUND && (filter = filter_at(g, i)); i++)
        if (av_dict_count(filter->opts))
            av_log(filter->filter, AV_LOG_ERROR, "There is no option '%s'.\n",
                   av_dict_iterate(filter->opts, NULL)->key);
    return ret;
}

static int link_ends(Graph *g, AVFilterContext *before, const AVFilterInOut *in,
                     const AVFilterInOut *out)
{
    int ret;

    if (!in || in->next || !out || out->next) {
        av_log(NULL, AV_LOG_ERROR, "A graph must leave one input and one output open, not %s.\n",
               !in        ? "no input"
               : in->next ? "several inputs"
               : !out     ? "no output"
                          : "several outputs");
        return AVERROR(EINVAL);
    }
    if ((ret = avfilter_link(before, 0, in->filter_ctx, in->pad_idx)) < 0)
        return ret;
    return avfilter_link(out->filter_ctx, out->pad_idx, g->sink, 0);
}

static int build(Graph *g, Source *source)
{
    AVFilterInOut *inputs = NULL, *outputs = NULL;
    AVFilterContext *before;
    int ret;

    if ((ret = create_filters(g, source)) >= 0 && (ret = add_adapters(g, source, &before)) >= 0 &&
        (ret = apply_options(g)) >= 0 && (ret = avfilter_graph_segment_init(g->text, 0)) >= 0 &&
        (ret = avfilter_graph_segment_link(g->text, 0, &inputs, &outputs)) >= 0 &&
        (ret = link_ends(g, before, inputs, outputs)) >= 0)
        ret = avfilter_graph_config(g->graph, NULL);
    avfilter_inout_free(&inputs);
    avfilter_inout_free(&outputs);
    return ret;
}

static PyObject *build_graph(PyObject *module, PyObject *args)
{
    Source source = { 0 };
    PyObject *result = NULL;
    int converts, ret;
    Graph *g;

    if (PyArg_ParseTuple(args, "O&sO&sO&pp", core_to_graph, &g, &source.name, to_options,
                         &source.options, &source.adapters, core_to_gpu, &source.gpu,
                         &source.has_gpu_arrays, &converts)) {
        avfilter_graph_set_auto_convert(g->graph, converts ? AVFILTER_AUTO_CONVERT_ALL
                                                           : AVFILTER_AUTO_CONVERT_NONE);
        RUN(g, ret = build(g, &source));
        result = core_result(ret);
    }
    av_dict_free(&source.options);
    return result;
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
    { "new_graph", new_graph, METH_NOARGS },
    { "parse_graph", parse_graph, METH_VARARGS },
    { "change_filter", change_filter, METH_VARARGS },
    { "build_graph", build_graph, METH_VARARGS },
    { "close_graph", close_graph, METH_O },
    { "take_messages", take_messages, METH_O },
    { NULL },
};
