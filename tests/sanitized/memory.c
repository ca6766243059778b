/*
 * What a task allocates on the GPU: at most 8 frames and 32 MiB, or 16 frames for blobs.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/background/background.h"
#include "vision/binarize/binarize.h"
#include "vision/blobs/blobs.h"
#include "vision/convolve/convolve.h"
#include "vision/morphology/morphology.h"
#include "cuda/runtime/device.h"
#include "tests.h"
#include "tools/formats.h"

static char long_taps[3 * LFV_MAX_SEPARABLE_TAPS + 1];

/* The hungriest options of each operation. */
static const struct {
    const LFVOp *op;
    const void *params;
} tasks[] = {
    { &lfv_op_scalespace,
      &(LFVScalespaceParams){ .sigmas = "255 256", .mode = LFV_SCALE_DOG, .planes = 15 } },
    { &lfv_op_separable, &(LFVSeparableParams){ "1", long_taps, .scale = 1, .planes = 15 } },
    { &lfv_op_morphology,
      &(LFVMorphParams){ LFV_MORPH_GRADIENT, "255", .iterations = 3, .planes = 15 } },
    { &lfv_op_binarize, &(LFVBinarizeParams){ .window = LFV_MAX_WINDOW } },
    { &lfv_op_background, &(LFVBackgroundParams){ 0.5 } },
    { &lfv_op_blobs, &(LFVBlobsParams){ { "otsu" }, 8, 1, 0, LFV_MAX_BLOBS } },
};

static int check_shape(LFVDevice *device, const LFVStandIn *driver, const char *format, int w,
                       int h)
{
    LFVSetup setup = { .in = { { *lfv_format_find(format), w, h } } };
    size_t frame = 0;
    int failed = 0;

    for (int p = 0; p < setup.in->fmt.nb_planes; p++) {
        LFVExtent e = lfv_extent(&setup.in->fmt, p, w, h);

        frame += (size_t)e.bytes * e.h;
    }
    for (int i = 0; i < LFV_COUNT(tasks); i++) {
        size_t limit = (tasks[i].op == &lfv_op_blobs ? 16 : 8) * frame + (32 << 20),
               before = driver->allocated;
        LFVTask *task;
        LFVError err;

        if (lfv_is_float(&setup.in->fmt) && !tasks[i].op->takes_float)
            continue;
        EXPECT(lfv_cuda_task_create(&task, device, tasks[i].op, tasks[i].params, &setup, &err) >= 0,
               "%s", err.text);
        lfv_task_free(&task);
        if (driver->allocated - before > limit) {
            printf("# %s takes %zu bytes for %s %dx%d\n", tasks[i].op->name,
                   driver->allocated - before, format, w, h);
            failed = 1;
        }
    }
    return failed;
}

int test_gpu_memory(void)
{
    static const char *const formats[] = { "gray", "yuva420p", "yuv444p16", "bgr0", "grayf32" };
    const LFVStandIn *driver = reset_driver(0);
    LFVDevice *device;
    LFVError err;
    int failed = 0;

    for (int i = 0; i < LFV_MAX_SEPARABLE_TAPS; i++)
        memcpy(long_taps + 3 * i, "-1 ", 4);
    EXPECT(lfv_device_open(&device, 0, &err) >= 0, "%s", err.text);
    for (int i = 0; i < LFV_COUNT(formats); i++)
        for (int side = 1; side < 100; side += 48)
            failed |= check_shape(device, driver, formats[i], LFV_MAX_SIDE, side) |
                      check_shape(device, driver, formats[i], side, LFV_MAX_SIDE);
    lfv_device_free(&device);
    return failed;
}
