/*
 * What a task allocates on the GPU: at most 8 frames and 32 MiB, unless its suite asks for more.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "cuda/runtime/device.h"
#include "tests.h"
#include "tools/formats.h"

static int check_task(LFVDevice *device, const LFVStandIn *driver, const Subject *subject,
                      const LFVSpec *spec)
{
    const LFVSetup setup = { .in = { *spec, *spec, *spec } };
    const size_t before = driver->allocated;
    const Suite *suite = subject->suite;
    void *defaults = must(calloc(1, subject->op->params_size));
    size_t limit = 32 << 20;
    LFVTask *task;
    LFVError err;
    int ret;

    for (int p = 0; p < spec->fmt.nb_planes; p++) {
        LFVExtent e = lfv_extent(&spec->fmt, p, spec->w, spec->h);

        limit += (size_t)e.bytes * e.h * (8 + suite->extra_frames);
    }
    lfv_options_default(subject->op->options, defaults);
    ret = lfv_cuda_task_create(&task, device, subject->op,
                               suite->hungriest ? suite->hungriest : defaults, &setup, &err);
    lfv_task_free(&task);
    free(defaults);
    EXPECT(ret >= 0, "%s: %s", subject->name, err.text);
    EXPECT(driver->allocated - before <= limit, "%s takes %zu bytes for %s %dx%d", subject->name,
           driver->allocated - before, spec->fmt.name, spec->w, spec->h);
    return 0;
}

/* For floats, convert has no default. */
static int takes_by_default(const Subject *subject, const LFVFormat *fmt)
{
    const LFVOp *op = subject->op;

    if (subject->suite->only_format)
        return !strcmp(subject->suite->only_format, fmt->name);
    return !lfv_is_float(fmt) || op->takes_float || (op->for_floats && op != &lfv_op_convert);
}

static int check_shape(LFVDevice *device, const LFVStandIn *driver, const char *format, int w,
                       int h)
{
    const LFVSpec spec = { *lfv_format_find(format), w, h };
    int failed = 0;

    for (const Subject *subject = subjects; subject->op; subject++)
        if (takes_by_default(subject, &spec.fmt))
            failed |= check_task(device, driver, subject, &spec);
    return failed;
}

int test_gpu_memory(void)
{
    static const char *const formats[] = { "gray", "yuva420p", "yuv444p16", "bgr0", "grayf32" };
    const LFVStandIn *driver = reset_driver(0);
    LFVDevice *device;
    LFVError err;
    int failed = 0;

    EXPECT(lfv_device_open(&device, 0, &err) >= 0, "%s", err.text);
    for (int i = 0; i < LFV_COUNT(formats); i++)
        for (int side = 1; side < 100; side += 48)
            failed |= check_shape(device, driver, formats[i], LFV_MAX_SIDE, side) |
                      check_shape(device, driver, formats[i], side, LFV_MAX_SIDE);
    lfv_device_free(&device);
    return failed;
}
