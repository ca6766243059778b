/*
 * Checks and times a short chain on one device.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "vision/centroid/centroid.h"
#include "vision/convolve/convolve.h"
#include "vision/morphology/morphology.h"
#include "vision/base/timing.h"
#include "fastest.h"
#include "tools/workload.h"

#define SOURCE_BYTES (64 << 20)
#define MOST_ROUNDS  200
#define BUDGET_US    300000

/* A round is long beside the slices in which a busy GPU is shared, so that sharing shows. */
#define ROUND_US 5000

typedef struct Upload {
    LFVWorkload *work;
    void *pinned;
} Upload;

static void identify(Candidate *c, const CudaFunctions *cu)
{
    CUdevice id;
    CUuuid uuid;
    char *text = c->uuid;

    if (cu->cuDeviceGet(&id, c->index) != CUDA_SUCCESS)
        return;
    cu->cuDeviceGetName(c->name, sizeof(c->name), id);
    if (cu->cuDeviceGetPCIBusId)
        cu->cuDeviceGetPCIBusId(c->pci, sizeof(c->pci), id);
    if (!cu->cuDeviceGetUuid || cu->cuDeviceGetUuid(&uuid, id) != CUDA_SUCCESS)
        return;
    text += snprintf(text, 4, "GPU");
    for (int i = 0; i < 16; i++)
        text += snprintf(text, 4, "%s%02x", i < 12 && i != 2 && i % 2 == 0 ? "-" : "",
                         (unsigned char)uuid.bytes[i]);
}

static int time_chain(Candidate *c, LFVWorkload *work)
{
    double times[MOST_ROUNDS], start = lfv_now();
    int ret = lfv_workload_time(work, lfv_workload_queue, work, 8, &times[0]);
    int frames = (int)LFV_CLIP(ROUND_US / (times[0] + 1), 1, 500), rounds = 0;

    while (ret >= 0 && rounds < MOST_ROUNDS && (rounds < 5 || lfv_now() - start < BUDGET_US))
        ret = lfv_workload_time(work, lfv_workload_queue, work, frames, &times[rounds++]);
    if (ret >= 0) {
        c->time = lfv_quantile(times, rounds, 0.5);
        c->spread = lfv_quantile(times, rounds, 0.9) - lfv_quantile(times, rounds, 0.1);
    }
    return ret;
}

static int queue_upload(void *arg)
{
    const Upload *upload = arg;
    LFVWorkload *work = upload->work;

    return LFV_CU(&work->device->driver, &work->error, cuMemcpyHtoDAsync, work->memory,
                  upload->pinned, work->pool->frame_size, work->device->stream);
}

static int time_upload(Candidate *c, LFVWorkload *work)
{
    const LFVDriver *driver = &work->device->driver;
    Upload upload = { work, NULL };
    int ret =
        LFV_CU_EXTRA(driver, &work->error, cuMemAllocHost, &upload.pinned, work->pool->frame_size);
    double time;

    if (ret < 0)
        return ret;
    memcpy(upload.pinned, work->pool->host, work->pool->frame_size);
    if ((ret = lfv_workload_time(work, queue_upload, &upload, 16, &time)) >= 0)
        c->upload = (double)work->pool->frame_size / time / 1000;
    driver->cuMemFreeHost(upload.pinned);
    return ret;
}

void probe_device(Candidate *c, const LFVDriver *driver, const LFVSetup *setup)
{
    LFVGaussianParams blur;
    LFVMorphParams dilate;
    LFVSelectionParams centroid;
    LFVWorkload work = { .setup = *setup,
                         .bytes = SOURCE_BYTES,
                         .stage = { { &lfv_op_gaussian, &blur },
                                    { &lfv_op_morphology, &dilate },
                                    { &lfv_op_centroid, &centroid } } };
    size_t total;
    int ret;

    lfv_options_default(lfv_op_gaussian.options, &blur);
    lfv_options_default(lfv_op_morphology.options, &dilate);
    lfv_options_default(lfv_op_centroid.options, &centroid);
    blur.sigma = 1.5;
    dilate.mode = LFV_MORPH_DILATE;
    identify(c, driver->cu);
    if ((ret = lfv_device_open(&work.device, c->index, &work.error)) >= 0 &&
        (ret = lfv_device_enter(work.device, &work.error)) >= 0) {
        if ((ret = LFV_CU_EXTRA(driver, &work.error, cuMemGetInfo, &c->free_memory, &total)) >= 0 &&
            (ret = lfv_workload_open(&work)) >= 0 && (ret = lfv_workload_check(&work)) >= 0 &&
            (ret = time_chain(c, &work)) >= 0)
            ret = time_upload(c, &work);
        lfv_workload_close(&work);
        ret = lfv_device_leave(work.device, ret, &work.error);
    }
    lfv_device_free(&work.device);
    if (ret < 0)
        c->problem = work.error;
}
