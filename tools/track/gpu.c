/*
 * Opens the GPU on a thread, and tries a kernel on it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include <libavutil/hwcontext.h>

#include "gpu.h"
#include "graph.h"
#include "text.h"

static struct {
    const char *asked_for;
    pthread_t thread;
    int is_opening;
    AVBufferRef *device;
    char *failure;
} gpu;

static void *open_gpu(void *unused)
{
    const char *index = gpu.asked_for ? strchr(gpu.asked_for, ':') : NULL;
    AVFrame *frame = must(av_frame_alloc());
    AVFilterGraph *graph = NULL;
    int ret;

    if ((ret = av_hwdevice_ctx_create(&gpu.device, AV_HWDEVICE_TYPE_CUDA, index ? index + 1 : NULL,
                                      NULL, 0)) < 0 ||
        (ret = graph_open(&graph,
                          "nullsrc=s=16x16,format=gray,upload_cuda,gaussian_cuda,buffersink@out",
                          gpu.device)) < 0 ||
        (ret = av_buffersink_get_frame(graph_sink(graph, "out"), frame)) < 0) {
        gpu.failure = text_of("%s", ffmpeg_error(ret));
        av_buffer_unref(&gpu.device);
    }
    av_frame_free(&frame);
    avfilter_graph_free(&graph);
    return NULL;
}

void gpu_begin(const char *device)
{
    gpu.asked_for = device;
    if (device && !strcmp(device, "cpu"))
        return;
    if (!(gpu.is_opening = !pthread_create(&gpu.thread, NULL, open_gpu, NULL)))
        gpu.failure = text_of("No thread can be started");
}

static void wait_for_gpu(void)
{
    if (gpu.is_opening)
        pthread_join(gpu.thread, NULL);
    gpu.is_opening = 0;
}

Status gpu_get(AVBufferRef **device)
{
    wait_for_gpu();
    *device = gpu.device;
    if (gpu.failure && gpu.asked_for)
        return complain(STATUS_ERROR, "--device %s cannot be used: %s", gpu.asked_for, gpu.failure);
    if (gpu.failure)
        printf("The CPU is used, because on the GPU: %s\n", gpu.failure);
    av_freep(&gpu.failure);
    return STATUS_DONE;
}

void gpu_end(void)
{
    wait_for_gpu();
    av_buffer_unref(&gpu.device);
    av_freep(&gpu.failure);
}
