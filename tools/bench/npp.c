/*
 * NPP's routes to what the benchmark's cases compute. Without NPP there are none.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "bench.h"

#if !HAVE_NPP
double bench_npp(LFVWorkload *work, const BenchCase *c)
{
    return 0;
}
#else
#include <errno.h>
#include <math.h>

#include "npp_call.h"
#include "vision/binarize/binarize.h"
#include "vision/blobs/blobs.h"
#include "vision/centroid/centroid.h"
#include "vision/convolve/convolve.h"
#include "vision/morphology/morphology.h"

enum Route {
    GAUSS_FIXED,
    GAUSS_TAPS,
    GAUSS_TWO_PASSES,
    DILATE_3X3,
    MAX_BOX,
    MAX_TWO_PASSES,
    DILATE_MASK,
    COMPARE,
    SUM,
    TOOL,
    LABELS,
};

static int call_npp(const NppCall *c, Npp8u *src, Npp8u *dst)
{
    const NppiSize all = { c->work->setup.in->w, c->work->setup.in->h };
    const NppiBorderType edge = NPP_BORDER_REPLICATE;
    const NppiPoint origin = { 0, 0 };
    const int w = all.width, n = c->size, r = n / 2;
    void *table = (void *)(uintptr_t)c->table;
    Npp8u *between = (Npp8u *)(uintptr_t)c->scratch;

    switch (c->route) {
    case GAUSS_FIXED:
        return nppiFilterGaussBorder_8u_C1R_Ctx(
            src, w, all, origin, dst, w, all, n == 7 ? NPP_MASK_SIZE_7_X_7 : NPP_MASK_SIZE_13_X_13,
            edge, c->stream);
    case GAUSS_TAPS:
        return nppiFilterGaussAdvancedBorder_8u_C1R_Ctx(src, w, all, origin, dst, w, all, n, table,
                                                        edge, c->stream);
    case GAUSS_TWO_PASSES:
        return nppiFilterRowBorder32f_8u_C1R_Ctx(src, w, all, origin, between, w, all, table, n, r,
                                                 edge, c->stream) |
               nppiFilterColumnBorder32f_8u_C1R_Ctx(between, w, all, origin, dst, w, all, table, n,
                                                    r, edge, c->stream);
    case DILATE_3X3:
        return nppiDilate3x3Border_8u_C1R_Ctx(src, w, all, origin, dst, w, all, edge, c->stream);
    case MAX_BOX:
        return nppiFilterMaxBorder_8u_C1R_Ctx(src, w, all, origin, dst, w, all, (NppiSize){ n, n },
                                              (NppiPoint){ r, r }, edge, c->stream);
    case MAX_TWO_PASSES:
        return nppiFilterMaxBorder_8u_C1R_Ctx(src, w, all, origin, between, w, all,
                                              (NppiSize){ n, 1 }, (NppiPoint){ r, 0 }, edge,
                                              c->stream) |
               nppiFilterMaxBorder_8u_C1R_Ctx(between, w, all, origin, dst, w, all,
                                              (NppiSize){ 1, n }, (NppiPoint){ 0, r }, edge,
                                              c->stream);
    case DILATE_MASK:
        return nppiDilateBorder_8u_C1R_Ctx(src, w, all, origin, dst, w, all, table,
                                           (NppiSize){ n, n }, (NppiPoint){ r, r }, edge,
                                           c->stream);
    case COMPARE:
        return nppiCompareC_8u_C1R_Ctx(src, w, 127, dst, w, all, NPP_CMP_GREATER, c->stream);
    case SUM:
        return nppiSum_8u_C1R_Ctx(src, w, all, between, table, c->stream);
    case TOOL:
        return bench_npp_call_tool(c, src, dst);
    default:
        return nppiLabelMarkersUF_8u32u_C1R_Ctx(src, w, (Npp32u *)(between + NPP_SCRATCH_BYTES / 2),
                                                4 * w, all, nppiNormInf, between, c->stream);
    }
}

static int queue_npp(void *arg)
{
    const NppCall *c = arg;
    LFVWorkload *work = c->work;
    int frame = work->next = (work->next + 1) % work->nb_frames;
    int status = call_npp(c, lfv_workload_frame(work, 0, frame).data[0],
                          lfv_workload_frame(work, 1, frame).data[0]);

    return status ? lfv_fail(&work->error, EIO, "NPP route %d returned %d", c->route, status) : 0;
}

/* Returns the routes, a bit each, and fills the taps or the mask that they take. */
static unsigned find_routes(const LFVTask *task, const void *params, int *size, float *taps,
                            uint8_t *mask)
{
    if (task->op == &lfv_op_gaussian) {
        double sigma = ((const LFVGaussianParams *)params)->sigma;
        LFVRealTaps real;

        lfv_gaussian_taps(&real, sigma, (int)ceil(3 * sigma));
        *size = real.count;
        for (int i = 0; i < real.count; i++)
            taps[i] = (float)real.tap[i];
        return (real.count <= 13) << GAUSS_FIXED | 1 << GAUSS_TAPS | 1 << GAUSS_TWO_PASSES;
    }
    if (task->op == &lfv_op_morphology) {
        const LFVStructElem *elem = ((const LFVMorphPlan *)task->plan)->elem;

        *size = elem->w;
        for (int i = 0; i < elem->nb_chords; i++)
            for (int k = 0; k < elem->chords[i].length; k++)
                mask[(elem->chords[i].y + k) * elem->w + elem->chords[i].x] = 1;
        return elem->is_rect ? (elem->w == 3) << DILATE_3X3 | 1 << MAX_BOX | 1 << MAX_TWO_PASSES
                             : 1 << DILATE_MASK;
    }
    return (task->op == &lfv_op_binarize) << COMPARE | (task->op == &lfv_op_centroid) << SUM |
           (task->op == &lfv_op_blobs) << LABELS;
}

static int attribute(const LFVWorkload *work, int which)
{
    int value = 0;
    CUdevice id = 0;

    work->device->driver.cu->cuCtxGetDevice(&id);
    work->device->driver.cu->cuDeviceGetAttribute(&value, (CUdevice_attribute)which, id);
    return value;
}

double bench_npp(LFVWorkload *work, const BenchCase *c)
{
    const LFVDriver *driver = &work->device->driver;
    union {
        float taps[LFV_MAX_TAPS];
        int32_t entries[256];
        uint8_t mask[LFV_MAX_MASK * LFV_MAX_MASK];
    } table = { .mask = { 0 } };
    NppCall call = { .work = work,
                     .stream = {
                         .hStream = (cudaStream_t)work->device->stream,
                         .nMultiProcessorCount = attribute(work, cudaDevAttrMultiProcessorCount),
                         .nMaxThreadsPerMultiProcessor =
                             attribute(work, cudaDevAttrMaxThreadsPerMultiProcessor),
                         .nMaxThreadsPerBlock = attribute(work, cudaDevAttrMaxThreadsPerBlock),
                         .nSharedMemPerBlock = attribute(work, cudaDevAttrMaxSharedMemoryPerBlock),
                         .nCudaDevAttrComputeCapabilityMajor = work->device->capability / 10,
                         .nCudaDevAttrComputeCapabilityMinor = work->device->capability % 10 } };
    unsigned routes =
        bench_npp_has_tool(work->task[0], table.entries)
            ? 1 << TOOL
            : find_routes(work->task[0], c->stage.params, &call.size, table.taps, table.mask);
    double best = INFINITY;
    LFVError err;

    if (!routes)
        return 0;
    bench_require(LFV_CU(driver, &err, cuMemAlloc, &call.table, sizeof(table)), &err);
    bench_require(LFV_CU(driver, &err, cuMemAlloc, &call.scratch, NPP_SCRATCH_BYTES), &err);
    bench_require(LFV_CU(driver, &err, cuMemcpyHtoDAsync, call.table, &table, sizeof(table),
                         work->device->stream),
                  &err);
    for (call.route = 0; call.route <= LABELS; call.route++) {
        if (routes >> call.route & 1) {
            bench_require(queue_npp(&call), &work->error);
            best = fmin(best, bench_median(work, queue_npp, &call));
        }
    }
    driver->cu->cuMemFree(call.table);
    driver->cu->cuMemFree(call.scratch);
    return best;
}
#endif
