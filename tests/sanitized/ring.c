/*
 * When a filter lets its frames go, and how many it takes at once. The stand-in skips the kernels,
 * so that the results are the same at any depth is left to tests/shell/measure.sh.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>

#include "tests.h"

/* One letter of a script. */
static int take_step(const Graph *g, AVFrame *in, char step)
{
    AVFilterContext *filter = g->sink->inputs[0]->src;

    switch (step) {
    case 'c':
        return avfilter_process_command(filter, "threshold", "9", NULL, 0, 0);
    case 'd':
        return avfilter_process_command(filter, "enable", "0", NULL, 0, 0);
    case 'e':
        return av_buffersrc_close(g->source, in->pts, 0);
    case 's':
        in->crop_right += 2;
        return 0;
    default:
        in->pts++;
        return av_buffersrc_add_frame_flags(g->source, in, AV_BUFFERSRC_FLAG_KEEP_REF);
    }
}

/* Returns how many frames there were, or -1 if they were out of order. */
static int take_frames(const Graph *g, int *last_pts)
{
    AVFrame *out = must(av_frame_alloc());
    int count = 0;

    for (; count >= 0 && av_buffersink_get_frame(g->sink, out) >= 0; av_frame_unref(out))
        count = out->pts == ++*last_pts ? count + 1 : -1;
    av_frame_free(&out);
    return count;
}

/*
 * A script's letters are: a frame, a command, disable, the end, and another size.
 * leaving has the number of frames that come out after each.
 */
static int check_script(const char *script, const char *leaving)
{
    const LFVStandIn *driver = reset_driver(0);
    AVFrame *frame = frame_new(AV_PIX_FMT_NV12, 32, 24), *in = NULL;
    AVBufferRef *device = NULL;
    char got[32] = "";
    int last_pts = 0, ret;
    Graph g = { 0 };

    if ((ret = av_hwdevice_ctx_create(&device, AV_HWDEVICE_TYPE_CUDA, NULL, NULL, 0)) >= 0 &&
        (ret = graph_open(&g, "centroid%=async_depth=3", frame, device)) >= 0)
        ret = graph_upload(&g, &in, frame);
    for (int i = 0; ret >= 0 && script[i]; i++) {
        ret = take_step(&g, in, script[i]);
        got[i] = (char)('0' + take_frames(&g, &last_pts));
    }
    av_frame_free(&frame);
    av_frame_free(&in);
    graph_close(&g);
    av_buffer_unref(&device);
    EXPECT(ret >= 0 && !strcmp(got, leaving), "%s lets %s go", script, got);
    return driver->misuses || driver->objects;
}

/* The frames are sent at once, and all must come out without the end of the input. */
static int check_launches(const char *text, int nb_frames, int nb_launches)
{
    const LFVStandIn *driver = reset_driver(0);
    AVFrame *frame = frame_new(AV_PIX_FMT_NV12, 32, 24), *in = NULL;
    AVBufferRef *device = NULL;
    int last_pts = 0, got, ret;
    Graph g = { 0 };

    if ((ret = av_hwdevice_ctx_create(&device, AV_HWDEVICE_TYPE_CUDA, NULL, NULL, 0)) >= 0 &&
        (ret = graph_open(&g, text, frame, device)) >= 0)
        ret = graph_upload(&g, &in, frame);
    for (int i = 0; ret >= 0 && i < nb_frames; i++)
        ret = take_step(&g, in, 'f');
    got = ret < 0 ? ret : take_frames(&g, &last_pts);
    av_frame_free(&frame);
    av_frame_free(&in);
    graph_close(&g);
    av_buffer_unref(&device);
    EXPECT(got == nb_frames && driver->launches == nb_launches, "%s: %d frames in %d launches",
           text, got, driver->launches);
    return driver->misuses || driver->objects;
}

/* background launches each frame by itself, and the filter behind it gathers them again. */
int test_batches(void)
{
    return check_launches("gaussian%,dilate%,centroid%", 1, 3) ||
           check_launches("gaussian%,dilate%,centroid%", 16, 3) ||
           check_launches("gaussian%,dilate%,centroid%", 40, 3 * 3) ||
           check_launches("background%,dilate%,centroid%", 16, 16 + 2) ||
           check_launches("gaussian%=enable='not(eq(n,5))'", 16, 3) ||
           check_launches("centroid%,trim=end_frame=99", 16, 16);
}

int test_ring(void)
{
    return check_script("fffffe", "001112") || check_script("ffcfffc", "0020012") ||
           check_script("ffsfff", "000201") || check_script("ffdff", "00031") ||
           check_script("ff", "00");
}
