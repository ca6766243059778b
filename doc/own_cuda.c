/*
 * An example: runs filters in an application's own CUDA context, on its stream and on its memory.
 * It loads the driver through nv-codec-headers. With the toolkit, include cuda.h and drop "cu->".
 *
 *     cc own_cuda.c $(pkg-config --cflags --libs libavfilter libavutil ffnvcodec) -ldl -o own_cuda
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <stdio.h>

#include <ffnvcodec/dynlink_loader.h>

#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavfilter/lavfi_vision.h>
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>
#include <libavutil/mem.h>

#define WIDTH  320
#define HEIGHT 240

/* What the application has already. */
static CudaFunctions *cu;
static CUcontext context;
static CUstream stream;
static CUdeviceptr memory;

static int start_cuda(void)
{
    CUdevice device;

    /* The runtime API, and so most libraries, work in the primary context. */
    return cuda_load_functions(&cu, NULL) < 0 || cu->cuInit(0) || cu->cuDeviceGet(&device, 0) ||
                   cu->cuDevicePrimaryCtxRetain(&context, device) ||
                   cu->cuCtxPushCurrent(context) ||
                   cu->cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING) ||
                   cu->cuMemAlloc(&memory, WIDTH * HEIGHT)
               ? AVERROR_EXTERNAL
               : 0;
}

/* Stands for the application's kernels: a square of 21x21. Nothing waits for them. */
static int paint(int n)
{
    CUresult status = cu->cuMemsetD8Async(memory, 0, WIDTH * HEIGHT, stream);

    for (int y = 90; !status && y <= 110; y++)
        status = cu->cuMemsetD8Async(memory + y * WIDTH + 40 + 10 * n, 255, 21, stream);
    return status ? AVERROR_EXTERNAL : 0;
}

/* FFmpeg neither makes nor frees the context and the stream. The frames context allocates nothing.
 */
static int describe_frames(AVBufferRef **ref)
{
    AVBufferRef *device = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA);
    AVCUDADeviceContext *cuda;
    AVHWFramesContext *frames;
    int ret;

    if (!device)
        return AVERROR(ENOMEM);
    cuda = ((AVHWDeviceContext *)device->data)->hwctx;
    cuda->cuda_ctx = context;
    cuda->stream = stream;
    ret = av_hwdevice_ctx_init(device);
    *ref = ret < 0 ? NULL : av_hwframe_ctx_alloc(device);
    av_buffer_unref(&device);
    if (!*ref)
        return ret < 0 ? ret : AVERROR(ENOMEM);
    frames = (AVHWFramesContext *)(*ref)->data;
    frames->width = WIDTH;
    frames->height = HEIGHT;
    frames->format = AV_PIX_FMT_CUDA;
    frames->sw_format = AV_PIX_FMT_GRAY8;
    return av_hwframe_ctx_init(*ref);
}

/* buffer must be given the frames context before it is initialised. */
static int build_graph(AVFilterGraph *graph, AVBufferRef *frames)
{
    static const char text[] = "buffer@in=video_size=320x240:pix_fmt=cuda:time_base=1/100,"
                               "dilate_cuda=3,centroid_cuda,buffersink@out";
    AVBufferSrcParameters *par = av_buffersrc_parameters_alloc();
    AVFilterInOut *inputs = NULL, *outputs = NULL;
    AVFilterGraphSegment *segment = NULL;
    int ret = par ? avfilter_graph_segment_parse(graph, text, 0, &segment) : AVERROR(ENOMEM);

    if (ret >= 0 && (ret = avfilter_graph_segment_create_filters(segment, 0)) >= 0) {
        par->hw_frames_ctx = frames;
        ret = av_buffersrc_parameters_set(avfilter_graph_get_filter(graph, "buffer@in"), par);
    }
    if (ret >= 0 && (ret = avfilter_graph_segment_apply(segment, 0, &inputs, &outputs)) >= 0)
        ret = avfilter_graph_config(graph, NULL);
    avfilter_graph_segment_free(&segment);
    av_free(par);
    return ret;
}

/* Kernels may still be queued when this is called. Later work on the stream runs after them. */
static void release(void *opaque, uint8_t *data)
{
}

static int wrap(AVFrame *frame, AVBufferRef *frames, int64_t pts)
{
    *frame->data = (uint8_t *)(uintptr_t)memory;
    *frame->linesize = WIDTH;
    *frame->buf =
        av_buffer_create(*frame->data, WIDTH * HEIGHT, release, NULL, AV_BUFFER_FLAG_READONLY);
    frame->hw_frames_ctx = av_buffer_ref(frames);
    frame->format = AV_PIX_FMT_CUDA;
    frame->pts = pts;
    frame->width = WIDTH;
    frame->height = HEIGHT;
    return *frame->buf && frame->hw_frames_ctx ? 0 : AVERROR(ENOMEM);
}

static int measure(AVFilterGraph *graph, AVFrame *frame)
{
    LFVRecordObject object;
    LFVRecord record;
    int ret = av_buffersrc_add_frame(avfilter_graph_get_filter(graph, "buffer@in"), frame);

    if (ret >= 0)
        ret = av_buffersink_get_frame(avfilter_graph_get_filter(graph, "buffersink@out"), frame);
    /* frame->data is now the dilated picture, for any kernel on the stream. */
    if (ret >= 0 && (ret = lfv_record_find(&record, frame, LFV_RECORD_CENTROID)) >= 0 &&
        lfv_record_object(&object, &record, 0) >= 0)
        printf("frame %d: %.2f %.2f, area %d\n", (int)frame->pts, object.x, object.y,
               (int)object.area);
    av_frame_unref(frame);
    return ret;
}

int main(void)
{
    AVBufferRef *frames = NULL;
    AVFrame *frame = av_frame_alloc();
    AVFilterGraph *graph = avfilter_graph_alloc();
    int ret = graph && frame ? start_cuda() : AVERROR(ENOMEM);

    if (ret >= 0 && (ret = describe_frames(&frames)) >= 0)
        ret = build_graph(graph, frames);
    for (int n = 0; ret >= 0 && n < 5; n++)
        if ((ret = paint(n)) >= 0 && (ret = wrap(frame, frames, n)) >= 0)
            ret = measure(graph, frame);
    if (ret < 0)
        fprintf(stderr, "own_cuda: %s\n", av_err2str(ret));
    /* All of FFmpeg's goes before the stream and the context do. */
    avfilter_graph_free(&graph);
    av_buffer_unref(&frames);
    av_frame_free(&frame);
    return ret < 0;
}
