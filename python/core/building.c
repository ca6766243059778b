/*
 * Builds a parsed graph between its sources and a sink.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "core.h"

#include <libavfilter/buffersrc.h>
#include <libavutil/avstring.h>
#include <libavutil/hwcontext.h>
#include <libavutil/mem.h>
#include <libavutil/opt.h>

/** What Python asks for at one input. */
typedef struct Source {
    const char *name;
    AVDictionary *options;
    const char *adapters; ///< the filters that follow it, as NAME,NAME=OPTIONS; may be empty
    int has_gpu_arrays;
} Source;

/* The source of arrays: buffer, which has its options, is told of the GPU that they lie on. */
static int describe_arrays(Input *in, AVBufferRef *gpu)
{
    AVFrame *blank = in->blank = av_frame_alloc();
    AVBufferSrcParameters *par;
    AVHWFramesContext *frames;
    int ret;

    if (!blank)
        return AVERROR(ENOMEM);
    av_opt_get_image_size(in->source->priv, "video_size", 0, &blank->width, &blank->height);
    av_opt_get_pixel_fmt(in->source->priv, "pix_fmt", 0, &blank->format);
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
    ret = av_buffersrc_parameters_set(in->source, par);
    av_free(par);
    return ret;
}

static int add_filter(Graph *g, AVFilterContext **filter, const char *name)
{
    *filter = avfilter_graph_alloc_filter(g->graph, avfilter_get_by_name(name), name);
    return *filter ? 0 : AVERROR(ENOMEM);
}

static int start_source(Input *in, Source *source, AVBufferRef *gpu)
{
    int ret = av_opt_set_dict2(in->source, &source->options, AV_OPT_SEARCH_CHILDREN);

    if (ret >= 0 && !strcmp(source->name, "buffer"))
        ret = describe_arrays(in, source->has_gpu_arrays ? gpu : NULL);
    return ret < 0 ? ret : avfilter_init_str(in->source, NULL);
}

static int add_adapters(Graph *g, Input *in, const char *adapters, AVBufferRef *gpu)
{
    char list[128], *rest = list;
    int ret = 0;

    av_strlcpy(list, adapters, sizeof(list));
    in->last = in->source;
    for (char *item; ret >= 0 && (item = av_strtok(NULL, ",", &rest));) {
        AVFilterContext *before = in->last;
        char *options;

        if ((ret = add_filter(g, &in->last, av_strtok(item, "=", &options))) >= 0 &&
            (ret = av_buffer_replace(&in->last->hw_device_ctx, gpu)) >= 0 &&
            (ret = avfilter_init_str(in->last, options)) >= 0)
            ret = avfilter_link(before, 0, in->last, 0);
    }
    return ret;
}

static int create_filters(Graph *g, Source *sources, AVBufferRef *gpu)
{
    int ret;

    for (int i = 0; i < g->nb_inputs; i++)
        if ((ret = add_filter(g, &g->inputs[i].source, sources[i].name)) < 0)
            return ret;
    if ((ret = add_filter(g, &g->sink, "buffersink")) < 0 ||
        (ret = avfilter_graph_segment_create_filters(g->text, 0)) < 0)
        return ret;
    for (unsigned i = 0; gpu && i < g->graph->nb_filters; i++) {
        AVFilterContext *filter = g->graph->filters[i];

        if (filter->filter->flags & AVFILTER_FLAG_HWDEVICE &&
            (ret = av_buffer_replace(&filter->hw_device_ctx, gpu)) < 0)
            return ret;
    }
    for (int i = 0; i < g->nb_inputs; i++)
        if ((ret = start_source(&g->inputs[i], &sources[i], gpu)) < 0 ||
            (ret = add_adapters(g, &g->inputs[i], sources[i].adapters, gpu)) < 0)
            return ret;
    return avfilter_init_str(g->sink, NULL);
}

/* FFmpeg leaves the options that a filter does not have, and does not name them. */
static int apply_options(Graph *g)
{
    const int ret = avfilter_graph_segment_apply_opts(g->text, 0);
    const AVFilterParams *filter;

    for (size_t i = 0; ret == AVERROR_OPTION_NOT_FOUND && (filter = core_filter_at(g, i)); i++)
        if (av_dict_count(filter->opts))
            av_log(filter->filter, AV_LOG_ERROR, "There is no option '%s'.\n",
                   av_dict_iterate(filter->opts, NULL)->key);
    return ret;
}

static int count_ends(const AVFilterInOut *end)
{
    int count = 0;

    for (; end; end = end->next)
        count++;
    return count;
}

/* As in ffmpeg, [1] and [1:v] name a source. Any other label gives -1. */
static int number_of(const AVFilterInOut *end)
{
    const char *name = end->name;

    return name && av_isdigit(name[0]) && (!name[1] || name[1] == ':') ? name[0] - '0' : -1;
}

/* Inputs with a number get that source. The others get those that are left, in order. */
static int link_inputs(Graph *g, const AVFilterInOut *ends)
{
    int ret = 0, next = 0;

    for (const AVFilterInOut *end = ends; ret >= 0 && end; end = end->next) {
        const int i = number_of(end);

        if (i >= g->nb_inputs || (i >= 0 && g->inputs[i].last->outputs[0])) {
            av_log(NULL, AV_LOG_ERROR,
                   "The input [%s] has no picture of its own. Inputs count from 0, and each may be "
                   "named once.\n",
                   end->name);
            return AVERROR(EINVAL);
        }
        if (i >= 0)
            ret = avfilter_link(g->inputs[i].last, 0, end->filter_ctx, end->pad_idx);
    }
    for (const AVFilterInOut *end = ends; ret >= 0 && end; end = end->next) {
        if (number_of(end) >= 0)
            continue;
        while (g->inputs[next].last->outputs[0])
            next++;
        ret = avfilter_link(g->inputs[next].last, 0, end->filter_ctx, end->pad_idx);
    }
    return ret;
}

static int link_ends(Graph *g, const AVFilterInOut *in, const AVFilterInOut *out)
{
    int ret;

    if (count_ends(in) != g->nb_inputs) {
        av_log(NULL, AV_LOG_ERROR, "The graph leaves %d input%s open, but was given %d.\n",
               count_ends(in), count_ends(in) == 1 ? "" : "s", g->nb_inputs);
        return AVERROR(EINVAL);
    }
    if (count_ends(out) != 1) {
        av_log(NULL, AV_LOG_ERROR, "The graph must leave one output open, but leaves %d.\n",
               count_ends(out));
        return AVERROR(EINVAL);
    }
    if ((ret = link_inputs(g, in)) < 0)
        return ret;
    return avfilter_link(out->filter_ctx, out->pad_idx, g->sink, 0);
}

static int build(Graph *g, Source *sources, AVBufferRef *gpu)
{
    AVFilterInOut *inputs = NULL, *outputs = NULL;
    int ret;

    if ((ret = create_filters(g, sources, gpu)) >= 0 && (ret = apply_options(g)) >= 0 &&
        (ret = avfilter_graph_segment_init(g->text, 0)) >= 0 &&
        (ret = avfilter_graph_segment_link(g->text, 0, &inputs, &outputs)) >= 0 &&
        (ret = link_ends(g, inputs, outputs)) >= 0)
        ret = avfilter_graph_config(g->graph, NULL);
    avfilter_inout_free(&inputs);
    avfilter_inout_free(&outputs);
    return ret;
}

static int read_sources(Graph *g, Source *sources, PyObject *list)
{
    if (PyList_Size(list) > MAX_INPUTS) {
        PyErr_Format(PyExc_ValueError, "A graph can have at most %d inputs.", MAX_INPUTS);
        return 0;
    }
    g->nb_inputs = (int)PyList_Size(list);
    for (int i = 0; i < g->nb_inputs; i++)
        if (!PyArg_ParseTuple(PyList_GetItem(list, i), "sO&sp", &sources[i].name, core_to_options,
                              &sources[i].options, &sources[i].adapters,
                              &sources[i].has_gpu_arrays))
            return 0;
    return 1;
}

static PyObject *build_graph(PyObject *module, PyObject *args)
{
    Source sources[MAX_INPUTS] = { 0 };
    PyObject *list, *result = NULL;
    AVBufferRef *gpu;
    int converts, ret;
    Graph *g;

    if (PyArg_ParseTuple(args, "O&O!O&p", core_to_graph, &g, &PyList_Type, &list, core_to_gpu, &gpu,
                         &converts) &&
        read_sources(g, sources, list)) {
        avfilter_graph_set_auto_convert(g->graph, converts ? AVFILTER_AUTO_CONVERT_ALL
                                                           : AVFILTER_AUTO_CONVERT_NONE);
        RUN(g, ret = build(g, sources, gpu));
        result = core_result(ret);
    }
    for (int i = 0; i < MAX_INPUTS; i++)
        av_dict_free(&sources[i].options);
    return result;
}

PyMethodDef core_building_functions[] = {
    { "build_graph", build_graph, METH_VARARGS },
    { NULL },
};
