/*
 * When a measuring filter lets its frames go. The stand-in skips the kernels, so that the results
 * are the same at any depth is left to tests/shell/measure.sh.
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

int test_ring(void)
{
    return check_script("fffffe", "001112") || check_script("ffcfffc", "0020012") ||
           check_script("ffsfff", "000201") || check_script("ffdff", "00031") ||
           check_script("ff", "00");
}
