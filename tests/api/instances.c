/*
 * Many graphs, many threads and many frames.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <malloc.h>
#include <pthread.h>

#include <ffnvcodec/dynlink_loader.h>
#include <libavutil/hwcontext_cuda.h>

#include "tests.h"
#include "tests/stand-in/stand-in.h"

#define THREADS 16

static AVCUDADeviceContext *cuda_of(const AVBufferRef *device)
{
    return ((AVHWDeviceContext *)device->data)->hwctx;
}

static CudaFunctions *driver(void)
{
    static CudaFunctions *cu;

    if (!cu)
        cuda_load_functions(&cu, NULL);
    return must(cu);
}

/* It counts every process on the GPU, so tests/run starts these tests by themselves. */
static size_t free_gpu_memory(const AVBufferRef *device)
{
    CUresult (*get_info)(size_t *, size_t *);
    size_t available = 0, total;
    CUcontext popped;

    if (!device)
        return 0;
    *(void **)&get_info = must(dlsym(driver()->lib, "cuMemGetInfo_v2"));
    driver()->cuCtxPushCurrent(cuda_of(device)->cuda_ctx);
    get_info(&available, &total);
    driver()->cuCtxPopCurrent(&popped);
    return available;
}

int test_leaks(AVBufferRef *device)
{
    /* The stand-in counts every byte, so it needs neither large pictures nor many cycles. */
    const int shrink = is_emulated() ? 6 : 1;
    AVFrame *frame = frame_new(AV_PIX_FMT_NV12, 1920 / shrink, 1080 / shrink), *out = NULL;
    size_t early = 0;
    Graph g;

    frame_fill(frame, 100, 100, 50, 50);
    for (int cycle = 1; cycle <= 500 / shrink; cycle++) {
        OK(graph_open(&g, cycle % 10 ? "gaussian%,dilate%,centroid%" : long_graph, frame, device));
        for (frame->pts = 0; frame->pts < 3; frame->pts++)
            OK(graph_run(&g, &out, frame));
        graph_close(&g);
        EXPECT(graph_open(&g, "gaussian%=30,centroid%=roi_x=5000", frame, device) < 0,
               "a bad set-up passed");
        graph_close(&g);
        if (cycle == 10)
            early = free_gpu_memory(device);
    }
    EXPECT(free_gpu_memory(device) == early, "%zu bytes free, and %zu at cycle 10",
           free_gpu_memory(device), early);
    av_frame_free(&frame);
    av_frame_free(&out);
    return 0;
}

int test_contexts(AVBufferRef *device)
{
    static const int dots[2][2] = { { 5, 7 }, { 50, 40 } };
    AVBufferRef *devices[2] = { device };
    AVFrame *frames[2], *out = NULL;
    CUcontext current;
    Graph g[2];

    OK(av_hwdevice_ctx_create(&devices[1], AV_HWDEVICE_TYPE_CUDA, NULL, NULL, 0));
    driver()->cuCtxPushCurrent(cuda_of(device)->cuda_ctx);
    for (int i = 0; i < 2; i++) {
        frame_fill(frames[i] = frame_new(AV_PIX_FMT_GRAY8, 64, 64), dots[i][0], dots[i][1], 1, 1);
        OK(graph_open(&g[i], "dilate%,centroid%", frames[i], devices[i]));
    }
    for (int i = 0; i < 20; i++) {
        LFVRecordObject found;

        OK(graph_run(&g[i % 2], &out, frames[i % 2]));
        found = frame_object(out, LFV_RECORD_CENTROID);
        EXPECT(found.x == dots[i % 2][0] && found.y == dots[i % 2][1], "graph %d reports (%g, %g)",
               i % 2, found.x, found.y);
        driver()->cuCtxGetCurrent(&current);
        EXPECT(current == cuda_of(device)->cuda_ctx, "the current context has changed");
    }
    for (int i = 0; i < 2; i++) {
        graph_close(&g[i]);
        av_frame_free(&frames[i]);
    }
    driver()->cuCtxPopCurrent(&current);
    EXPECT(current == cuda_of(device)->cuda_ctx, "teardown has changed the current context");
    av_buffer_unref(&devices[1]);
    av_frame_free(&out);
    return 0;
}

typedef struct Worker {
    int index, nb_frames;
    AVBufferRef *device;
    pthread_t thread;
    uint32_t checksum;
    int peak, ret;
} Worker;

/* Workers 0 and 1 blur a dot at two sigmas. The others each have a scene of their own. */
static void *work(void *arg)
{
    Worker *w = arg;
    AVFrame *frame = w->index < 2 ? frame_new(AV_PIX_FMT_GRAY16, 65, 65)
                                  : frame_new(AV_PIX_FMT_NV12, 320, 200),
            *out = NULL;
    Graph g;

    frame_fill(frame, 32, 32, 1, 1);
    w->checksum = 0;
    w->ret = graph_open(&g,
                        w->index > 1 ? long_graph
                        : w->index   ? "gaussian%=4"
                                     : "gaussian%=1",
                        frame, w->device);
    for (int n = 0; w->ret >= 0 && n < w->nb_frames; n++) {
        if (w->index > 1)
            frame_fill(frame, 7 * n, (n * w->index * 5) % 180, 9, w->index);
        frame->pts = n;
        if ((w->ret = graph_run(&g, &out, frame)) >= 0) {
            w->checksum = 31 * w->checksum + frame_checksum(out);
            w->peak = ((const uint16_t *)(out->data[0] + 32 * out->linesize[0]))[32];
        }
    }
    graph_close(&g);
    av_frame_free(&frame);
    av_frame_free(&out);
    return NULL;
}

/* The same context with a stream of its own, which lasts as long as the context. */
static AVBufferRef *with_own_stream(AVBufferRef *device)
{
    AVBufferRef *own = must(av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA));
    CUcontext popped;

    driver()->cuCtxPushCurrent(cuda_of(own)->cuda_ctx = cuda_of(device)->cuda_ctx);
    driver()->cuStreamCreate(&cuda_of(own)->stream, CU_STREAM_NON_BLOCKING);
    driver()->cuCtxPopCurrent(&popped);
    return av_hwdevice_ctx_init(own) < 0 ? must(NULL) : own;
}

int test_threads(AVBufferRef *device)
{
    const int nb_frames = device && is_emulated() ? 4 : 40;
    Worker solo[THREADS], together[THREADS];
    int same = 1;

    /* The solo runs are in software, so this holds the twins equal too. */
    for (int i = 0; i < THREADS; i++) {
        solo[i] = (Worker){ i, nb_frames };
        work(&solo[i]);
        together[i] = (Worker){ i, nb_frames, device ? with_own_stream(device) : NULL };
    }
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&together[i].thread, NULL, work, &together[i]))
            abort();
    for (int i = 0; i < THREADS; i++) {
        pthread_join(together[i].thread, NULL);
        av_buffer_unref(&together[i].device);
        same &=
            solo[i].ret >= 0 && together[i].ret >= 0 && solo[i].checksum == together[i].checksum;
    }
    EXPECT(same, "a graph differs from its solo run");
    EXPECT(abs(solo[0].peak - 10436) <= 1 && abs(solo[1].peak - 654) <= 1, "peaks %d and %d",
           solo[0].peak, solo[1].peak);
    return 0;
}

static size_t heap_in_use(void)
{
    struct mallinfo2 info = mallinfo2();

    return info.uordblks + info.hblkhd;
}

/* SOAK_FRAMES makes it longer. */
int test_soak(AVBufferRef *device)
{
    const char *wanted = getenv("SOAK_FRAMES");
    const long settled = device && is_emulated() ? 100 : 1000;
    long frames = wanted ? strtol(wanted, NULL, 10) : 3 * settled;
    AVFrame *frame = frame_new(AV_PIX_FMT_NV12, 96, 64), *in, *out = NULL;
    size_t gpu = 0, heap = 0;
    Graph g;

    frame_fill(frame, 30, 20, 11, 11);
    OK(graph_open(
        &g,
        wanted
            ? "gaussian%,dilate%,centroid%=timing=1,blobs%=track=1:stats_file=/dev/null,drawmarks%"
            : long_graph,
        frame, device));
    OK(graph_upload(&g, &in, frame));
    for (in->pts = 0; in->pts < frames; in->pts++) {
        OK(graph_pass(&g, &out, in));
        EXPECT(frame_object(out, LFV_RECORD_CENTROID).area > 50, "lost in frame %ld",
               (long)in->pts);
        if (in->pts == settled) {
            gpu = free_gpu_memory(device);
            heap = heap_in_use();
        }
    }
    printf("# %ld frames: GPU memory grew by %zd bytes, the heap by %zd\n", frames,
           (ssize_t)(gpu - free_gpu_memory(device)), (ssize_t)(heap_in_use() - heap));
    EXPECT(free_gpu_memory(device) == gpu && heap_in_use() < heap + 16384, "memory grows");
    av_frame_free(&frame);
    av_frame_free(&in);
    av_frame_free(&out);
    graph_close(&g);
    return 0;
}
