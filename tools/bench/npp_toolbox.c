/*
 * NPP's calls for the cases of bench_toolbox.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "bench.h"

#if HAVE_NPP
#include "npp_call.h"
#include "vision/base/parse.h"
#include "vision/crop/crop.h"
#include "vision/filter2d/filter2d.h"
#include "vision/median/median.h"
#include "vision/warp/warp.h"

int bench_npp_has_tool(const LFVTask *task, int32_t *table)
{
    const LFVOp *op = task->op;

    for (int i = 0; i < 256 && op == &lfv_op_convolution; i++)
        table[i] = i % 5 - 1;
    /* The largest windows would take NPP many seconds. */
    if (op == &lfv_op_median || op == &lfv_op_avgblur)
        return (op == &lfv_op_median ? &((const LFVMedianPlan *)task->plan)->stencil
                                     : &((const LFVFilter2dPlan *)task->plan)->stencil)
                   ->radius_x < 16;
    if (op == &lfv_op_warp)
        return ((const LFVWarpPlan *)task->plan)->kind != LFV_WARP_LENS;
    return op == &lfv_op_convolution || op == &lfv_op_gradient || op == &lfv_op_unsharp ||
           op == &lfv_op_lut || op == &lfv_op_maskedmerge || op == &lfv_op_canny ||
           op == &lfv_op_crop;
}

static int call_filter2d(const NppCall *c, const Npp8u *src, Npp8u *dst, NppiSize all)
{
    const LFVFilter2dPlan *plan = c->work->task[0]->plan;
    const int w = all.width, r = plan->stencil.radius_x;
    const NppiBorderType edge = NPP_BORDER_REPLICATE;
    const NppiPoint origin = { 0, 0 }, anchor = { r, r };
    const NppiSize window = { 2 * r + 1, 2 * r + 1 };

    switch (plan->finish) {
    case LFV_FINISH_SCALE:
        return nppiFilterBorder_8u_C1R_Ctx(src, w, all, origin, dst, w, all,
                                           (Npp32s *)(uintptr_t)c->table, window, anchor, 9, edge,
                                           c->stream);
    case LFV_FINISH_MEAN:
        return nppiFilterBoxBorder_8u_C1R_Ctx(src, w, all, origin, dst, w, all, window, anchor,
                                              edge, c->stream);
    case LFV_FINISH_MAGNITUDE:
        return nppiFilterSobelHorizBorder_8u_C1R_Ctx(src, w, all, origin, dst, w, all, edge,
                                                     c->stream);
    default:
        return nppiFilterUnsharpBorder_8u_C1R_Ctx(src, w, origin, dst, w, all, (float)r,
                                                  (float)r / 2, 1, 0, edge,
                                                  (Npp8u *)(uintptr_t)c->scratch, c->stream);
    }
}

static int call_warp(const NppCall *c, const Npp8u *src, Npp8u *dst, NppiSize all)
{
    const NppiRect whole = { 0, 0, all.width, all.height };
    double m[3][3] = { [2][2] = 1 };

    if (lfv_parse_list("matrix", ((const LFVWarpParams *)c->work->stage->params)->matrix,
                       (double *)m, 9, &c->work->error) == 6)
        return nppiWarpAffine_8u_C1R_Ctx(src, all, all.width, whole, dst, all.width, whole, m,
                                         NPPI_INTER_LINEAR, c->stream);
    return nppiWarpPerspective_8u_C1R_Ctx(src, all, all.width, whole, dst, all.width, whole, m,
                                          NPPI_INTER_LINEAR, c->stream);
}

int bench_npp_call_tool(const NppCall *c, const Npp8u *src, Npp8u *dst)
{
    const LFVTask *task = c->work->task[0];
    const NppiSize all = { task->in->w, task->in->h };
    const int w = all.width;
    Npp8u *scratch = (Npp8u *)(uintptr_t)c->scratch;

    if (task->op == &lfv_op_median) {
        const int r = ((const LFVMedianPlan *)task->plan)->stencil.radius_x;

        return nppiFilterMedian_8u_C1R_Ctx(
            src + r * w + r, w, dst, w, (NppiSize){ w - 2 * r, all.height - 2 * r },
            (NppiSize){ 2 * r + 1, 2 * r + 1 }, (NppiPoint){ r, r }, scratch, c->stream);
    }
    if (task->op == &lfv_op_lut)
        return nppiLUTPalette_8u_C1R_Ctx(src, w, dst, w, all, (Npp8u *)(uintptr_t)c->table, 8,
                                         c->stream);
    if (task->op == &lfv_op_maskedmerge)
        return nppiCopy_8u_C1MR_Ctx(src, w, dst, w, all,
                                    lfv_workload_frame(c->work, 2, c->work->next).data[0], w,
                                    c->stream);
    if (task->op == &lfv_op_canny)
        return nppiFilterCannyBorder_8u_C1R_Ctx(
            src, w, all, (NppiPoint){ 0, 0 }, dst, w, all, NPP_FILTER_SOBEL, NPP_MASK_SIZE_3_X_3,
            50, 150, nppiNormL1, NPP_BORDER_REPLICATE, scratch, c->stream);
    if (task->op == &lfv_op_crop)
        return nppiCopy_8u_C1R_Ctx(src + ((const LFVCropOrigin *)c->work->stage->data)->x, w, dst,
                                   w, (NppiSize){ task->out->w, task->out->h }, c->stream);
    return (task->op == &lfv_op_warp ? call_warp : call_filter2d)(c, src, dst, all);
}
#endif
