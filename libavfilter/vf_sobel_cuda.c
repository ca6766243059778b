/*
 * sobel_cuda, prewitt_cuda and scharr_cuda, whose software twins are FFmpeg's.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/filter2d/filter2d.h"
#include "base/filter.h"

typedef struct GradientContext {
    LFVContext base;
    LFVGradientParams params;
} GradientContext;

// clang-format off
#define OFFSET(x) offsetof(GradientContext, params.x)
static const AVOption sobel_options[] = {
    LFV_GRADIENT_OPTIONS(LFV_AVOPTION)
    LFV_TIMING_OPTION,
    { NULL }
};
// clang-format on

#define prewitt_options sobel_options
#define scharr_options  sobel_options

#define DEFINE_GRADIENT(name, TAPS)                                                       \
    static av_cold int choose_##name(AVFilterContext *ctx)                                \
    {                                                                                     \
        ((GradientContext *)ctx->priv)->params.taps = TAPS;                               \
        return 0;                                                                         \
    }                                                                                     \
    static const LFVFilter name##_filter = { .op = &lfv_op_gradient,                      \
                                             .params = offsetof(GradientContext, params), \
                                             .init = choose_##name }

DEFINE_GRADIENT(sobel, LFV_GRADIENT_SOBEL);
DEFINE_GRADIENT(prewitt, LFV_GRADIENT_PREWITT);
DEFINE_GRADIENT(scharr, LFV_GRADIENT_SCHARR);

LFV_DEFINE_CUDA(sobel, "Take the magnitude of the Sobel gradient", GradientContext, ONE_INPUT,
                ONE_OUTPUT, LFV_TIMELINE);
LFV_DEFINE_CUDA(prewitt, "Take the magnitude of the Prewitt gradient", GradientContext, ONE_INPUT,
                ONE_OUTPUT, LFV_TIMELINE);
LFV_DEFINE_CUDA(scharr, "Take the magnitude of the Scharr gradient", GradientContext, ONE_INPUT,
                ONE_OUTPUT, LFV_TIMELINE);
