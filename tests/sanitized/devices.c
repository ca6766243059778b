/*
 * GPUs that differ from the one that the kernels were tried on.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "tests.h"

static int mma_launches;

static void count_mma(const char *symbol)
{
    mma_launches += strstr(symbol, "mma") || strstr(symbol, "fused");
}

/* Returns how many launches were for tensor cores, or an error. */
static int blur_on(const char *kind)
{
    AVFrame *frame = frame_new(AV_PIX_FMT_NV12, 64, 48), *out = NULL;
    AVBufferRef *device = NULL;
    Graph g = { 0 };
    int ret;

    setenv("LFV_STAND_IN", kind, 1);
    reset_driver(0)->on_launch = count_mma;
    mma_launches = 0;
    if ((ret = av_hwdevice_ctx_create(&device, AV_HWDEVICE_TYPE_CUDA, NULL, NULL, 0)) >= 0 &&
        (ret = graph_open(&g, "gaussian%=2", frame, device)) >= 0)
        ret = graph_run(&g, &out, frame);
    av_frame_free(&frame);
    av_frame_free(&out);
    graph_close(&g);
    av_buffer_unref(&device);
    unsetenv("LFV_STAND_IN");
    return ret < 0 ? ret : mma_launches;
}

int test_other_devices(void)
{
    EXPECT(blur_on("j") > 0, "PTX did not follow machine code");
    EXPECT(blur_on("t") > 0, "tensor cores went unused");
    EXPECT(blur_on("x") == 0, "a GTX 16 card was taken to have tensor cores");
    return 0;
}
