/*
 * binarize and binarize_cuda
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/binarize/binarize.h"
#include "base/filter.h"

typedef struct BinarizeContext {
    LFVContext base;
    LFVBinarizeParams params;
} BinarizeContext;

// clang-format off
#define OFFSET(x) offsetof(BinarizeContext, params.x)
static const AVOption binarize_options[] = {
    LFV_BINARIZE_OPTIONS(LFV_AVOPTION)
    LFV_TIMING_OPTION,
    { NULL }
};
// clang-format on

static int check_options(AVFilterContext *ctx, void *priv, const LFVSpec *in)
{
    const LFVBinarizeParams *par = &((const BinarizeContext *)priv)->params;

    if (!par->window)
        ff_lfv_warn_if_set(ctx, "offset", "without window");
    if (par->window || lfv_threshold_method(par->threshold) != LFV_THRESHOLD_NOISE)
        ff_lfv_warn_if_set(ctx, "snr", "without threshold=noise");
    if (!lfv_binarize_has_threshold(par))
        ff_lfv_warn_if_set(ctx, "invert", "on hue, saturation or value");
    if (!lfv_binarize_has_threshold(par) && !par->upper)
        ff_lfv_warn_if_set(ctx, "component", "on hue, saturation or value");
    return 0;
}

static const LFVFilter binarize_filter = {
    .op = &lfv_op_binarize,
    .params = offsetof(BinarizeContext, params),
    .complete = check_options,
};

LFV_DEFINE_PAIR(binarize, "Threshold into black and white", BinarizeContext);
