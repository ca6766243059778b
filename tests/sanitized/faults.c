/*
 * The CUDA filters' host code on the stand-in driver, which is told to skip the kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <dlfcn.h>

#include <libavutil/opt.h>

#include "tests.h"

LFVStandIn *reset_driver(int fail_at)
{
    static LFVStandIn *driver;

    if (!driver)
        driver = must(dlsym(must(dlopen("libcuda.so.1", RTLD_NOW)), "lfv_stand_in"));
    *driver = (LFVStandIn){ .fail_at = fail_at, .skips_kernels = 1 };
    return driver;
}

atomic_int logged_errors;

void count_errors(void *object, int level, const char *format, va_list args)
{
    logged_errors += level <= AV_LOG_ERROR;
}

int is_left_clean(const LFVStandIn *driver)
{
    /* Without its context nothing can be freed, so that is left to the context's own end. */
    const int pushed = driver->failed && !strcmp(driver->failed, "cuCtxPushCurrent_v2");

    return !driver->depth && !driver->objects &&
           (pushed || (!driver->abandoned && !driver->misuses));
}

static const char float_graph[] = "split[a][b];[a][b]blobs%=otsu:intensity=1:output=preview";

/* The numbers of the calls that a walk has made by each point. */
typedef struct Milestones {
    int before_replacing, after_replacing, before_teardown;
} Milestones;

/* Set-up, a frame, a command if there is a filter for it, another frame, and teardown. */
static int walk(const LFVStandIn *driver, const char *text, Milestones *at)
{
    AVFrame *frame = text == float_graph ? frame_new(AV_PIX_FMT_GRAYF32, 40, 24)
                                         : frame_with_mark(AV_PIX_FMT_NV12, 40, 24);
    AVFrame *out = NULL;
    AVBufferRef *device = NULL;
    Graph g = { 0 };
    int ret = av_hwdevice_ctx_create(&device, AV_HWDEVICE_TYPE_CUDA, NULL, NULL, 0);

    if (ret >= 0)
        ret = graph_open(&g, text, frame, device);
    at->before_replacing = driver->calls;
    if (ret >= 0)
        ret = graph_run(&g, &out, frame);
    /* These two get a new task with their first frame, and others only by a command. */
    if (!strstr(text, "match") && !strstr(text, "register"))
        at->before_replacing = driver->calls;
    if (ret >= 0 && strstr(text, "gaussian"))
        ret = avfilter_graph_send_command(g.graph, "gaussian_cuda", "sigma", "20", NULL, 0, 0);
    at->after_replacing = driver->calls;
    frame->pts++;
    if (ret >= 0)
        ret = graph_run(&g, &out, frame);
    at->before_teardown = driver->calls;
    av_buffer_unref(&device);
    av_frame_free(&out);
    graph_close(&g);
    av_frame_free(&frame);
    return ret;
}

/*
 * A failure may pass unreported only where nothing depends on it: in teardown, in the release of
 * a task that has been replaced, and in the pops whose result libavutil does not look at.
 */
static int may_pass(int n, const char *call, const Milestones *at)
{
    if (n > at->before_teardown || !strcmp(call, "cuCtxPopCurrent_v2"))
        return 1;
    return n > at->before_replacing && n <= at->after_replacing &&
           (strstr(call, "Free") || strstr(call, "Destroy") || strstr(call, "Push") ||
            strstr(call, "StreamSynchronize"));
}

static int fail_each_call(const char *text)
{
    const LFVStandIn *driver = reset_driver(0);
    int total;
    Milestones at;

    EXPECT(walk(driver, text, &at) >= 0 && !driver->objects && !driver->abandoned &&
               !driver->misuses,
           "without a fault");
    total = driver->calls;
    for (int n = 1; n <= total; n++) {
        int ret;

        logged_errors = 0;
        ret = walk(reset_driver(n), text, &at);
        EXPECT(driver->failed, "call %d was never made", n);
        EXPECT(ret < 0 ? logged_errors : may_pass(n, driver->failed, &at),
               "call %d, %s, failed in silence", n, driver->failed);
        EXPECT(is_left_clean(driver), "call %d, %s, leaves depth %d, %d + %d objects, %d misuses",
               n, driver->failed, driver->depth, driver->objects, driver->abandoned,
               driver->misuses);
    }
    return 0;
}

static int fail_example(const Suite *suite, const char *example)
{
    return fail_each_call(example);
}

int test_every_fault(void)
{
    int failed;

    av_log_set_callback(count_errors);
    failed = for_each_example(fail_example) || fail_each_call(long_graph) ||
             fail_each_call(float_graph) || fail_each_call("dilate%=timing=1");
    av_log_set_callback(av_log_default_callback);
    return failed;
}

static int count_waits(const char *text, int launches)
{
    const LFVStandIn *driver = reset_driver(0);
    AVFrame *frame = frame_with_mark(AV_PIX_FMT_NV12, 64, 48), *in = NULL, *out = NULL;
    int created = 0, waits = 0, launched = 0, results = 0, ret;
    AVBufferRef *device = NULL;
    Graph g = { 0 };

    if ((ret = av_hwdevice_ctx_create(&device, AV_HWDEVICE_TYPE_CUDA, NULL, NULL, 0)) >= 0 &&
        (ret = graph_open(&g, text, frame, device)) >= 0)
        ret = graph_upload(&g, &in, frame);
    for (unsigned i = 0; ret >= 0 && i < g.graph->nb_filters; i++)
        results +=
            !!av_opt_find(g.graph->filters[i], "stats_file", NULL, 0, AV_OPT_SEARCH_CHILDREN);
    for (int n = 0; ret >= 0 && n < 102; n++) {
        /* The pool may grow for two frames. */
        if (n == 2) {
            created = driver->created;
            waits = driver->waits;
            launched = driver->launches;
        }
        in->pts = n;
        ret = graph_pass(&g, &out, in);
    }
    created = driver->created - created;
    waits = driver->waits - waits;
    launched = driver->launches - launched;
    av_frame_free(&frame);
    av_frame_free(&in);
    av_frame_free(&out);
    graph_close(&g);
    av_buffer_unref(&device);
    EXPECT(ret >= 0 && !created && waits == 100 * results &&
               (!launches || launched == 100 * launches),
           "%d allocations, %d waits, %d launches", created, waits, launched);
    return 0;
}

static int count_example(const Suite *suite, const char *example)
{
    return count_waits(example, 0);
}

int test_steady_state(void)
{
    return for_each_example(count_example) || count_waits(long_graph, 0) ||
           count_waits("gaussian%=1,gaussian%=2,gaussian%=3,gaussian%=4,gaussian%=6,gaussian%=8",
                       6);
}

int test_foreign_frames(void)
{
    AVFrame *frames[2] = { frame_new(AV_PIX_FMT_NV12, 16, 16),
                           frame_new(AV_PIX_FMT_GRAY8, 16, 16) };
    AVBufferRef *devices[2] = { NULL };
    int refused = 0;

    reset_driver(0);
    av_hwdevice_ctx_create(&devices[0], AV_HWDEVICE_TYPE_CUDA, "0", NULL, 0);
    av_hwdevice_ctx_create(&devices[1], AV_HWDEVICE_TYPE_CUDA, "1", NULL, 0);
    /* Another device, another format, and no frames context at all. */
    for (int i = 0; i < 3; i++) {
        AVFrame *in = NULL, *out = NULL;
        Graph g, other = { 0 };

        if (graph_open(&g, "centroid%", frames[0], must(devices[0])) >= 0 &&
            graph_open(&other, "null", frames[i == 1], devices[i == 0]) >= 0 &&
            graph_upload(&other, &in, frames[i == 1]) >= 0) {
            if (i == 2)
                av_buffer_unref(&in->hw_frames_ctx);
            refused += graph_pass(&g, &out, in) == AVERROR(EINVAL);
        }
        av_frame_free(&in);
        av_frame_free(&out);
        graph_close(&g);
        graph_close(&other);
    }
    for (int i = 0; i < 2; i++) {
        av_frame_free(&frames[i]);
        av_buffer_unref(&devices[i]);
    }
    EXPECT(refused == 3, "%d of 3 were refused", refused);
    return 0;
}
