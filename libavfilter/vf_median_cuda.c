/*
 * median_cuda, whose software twin is FFmpeg's median.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/median/median.h"
#include "base/filter.h"

typedef struct MedianContext {
    LFVContext base;
    LFVMedianParams params;
} MedianContext;

// clang-format off
#define OFFSET(x) offsetof(MedianContext, params.x)
static const AVOption median_options[] = {
    LFV_MEDIAN_OPTIONS(LFV_AVOPTION)
    LFV_TIMING_OPTION,
    { NULL }
};
// clang-format on

static int check_radius(AVFilterContext *ctx, void *priv, const LFVSpec *in)
{
    const LFVMedianParams *par = &((const MedianContext *)priv)->params;
    const LFVExtent smallest = lfv_smallest_plane(in);

    if (2 * par->radius >= smallest.w ||
        2 * (par->radius_v ? par->radius_v : par->radius) >= smallest.h)
        av_log(ctx, AV_LOG_WARNING,
               "The window is shrunk to fit the smallest plane, which is %dx%d.\n", smallest.w,
               smallest.h);
    return 0;
}

static const LFVFilter median_filter = { .op = &lfv_op_median,
                                         .params = offsetof(MedianContext, params),
                                         .complete = check_radius };

LFV_DEFINE_CUDA(median, "Take the median of a rectangle", MedianContext, ONE_INPUT, ONE_OUTPUT,
                LFV_TIMELINE);
