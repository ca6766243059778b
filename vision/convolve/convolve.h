/*
 * Separable convolution: gaussian, scalespace and separable share one plan and one C path.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_CONVOLVE_CONVOLVE_H
#define LFV_VISION_CONVOLVE_CONVOLVE_H

#include "vision/ops.h"
#include "vision/subtract/subtract.h"
#include "taps.h"
#include "words.h"

#define LFV_MAX_SIGMA          256
#define LFV_MAX_SEPARABLE_TAPS 255
#define LFV_MAX_BIAS           131072

typedef struct LFVGaussianParams {
    double sigma;
    double sigma_v; ///< negative: as sigma
    int size;       ///< taps; 0: three sigmas to each side
    int size_v;     ///< negative: as size
    int border;
    int planes;
} LFVGaussianParams;

// clang-format off
#define LFV_GAUSSIAN_OPTIONS(X) \
    X(DOUBLE, "sigma",  "standard deviation, in pixels",         sigma, 1, 0, LFV_MAX_SIGMA, RUNTIME) \
    X(DOUBLE, "sigmaV", "the vertical one (-1: as sigma)",       sigma_v, -1, -1, LFV_MAX_SIGMA, RUNTIME) \
    X(INT,    "size",   "number of taps, odd (0: from sigma)",   size, 0, 0, LFV_MAX_TAPS, RUNTIME) \
    X(INT,    "sizeV",  "number of vertical taps (-1: as size)", size_v, -1, -1, LFV_MAX_TAPS, RUNTIME) \
    LFV_BORDER_OPTION(X, LFV_BORDER_MIRROR, LFV_BORDER_ZERO, RUNTIME) \
    LFV_PLANES_OPTION(X, 15)
// clang-format on

enum LFVScaleMode {
    LFV_SCALE_BLUR,
    LFV_SCALE_DOG,
};

typedef struct LFVScalespaceParams {
    const char *sigmas;
    const char *sizes; ///< one for each sigma, or NULL
    int mode;
    int border;
    int planes;
} LFVScalespaceParams;

// clang-format off
#define LFV_SCALESPACE_OPTIONS(X) \
    X(STRING, "sigmas", "list of up to 8 sigmas",                 sigmas, NULL, RUNTIME) \
    X(STRING, "sizes",  "number of taps for each (0: automatic)", sizes, NULL, RUNTIME) \
    X(ENUM,   "mode",   "what the outputs are",                   mode, LFV_SCALE_BLUR, 0, LFV_SCALE_DOG, "mode", FIXED) \
    X(CONST,  "blur",   "one blur for each sigma",                LFV_SCALE_BLUR, "mode") \
    X(CONST,  "dog",    "differences of neighbouring blurs",      LFV_SCALE_DOG, "mode") \
    LFV_BORDER_OPTION(X, LFV_BORDER_MIRROR, LFV_BORDER_ZERO, RUNTIME) \
    LFV_PLANES_OPTION(X, 15)
// clang-format on

typedef struct LFVSeparableParams {
    const char *row, *column;
    int anchor_x, anchor_y; ///< negative: count / 2
    double scale, bias;
    int border;
    int planes;
} LFVSeparableParams;

// clang-format off
#define LFV_SEPARABLE_OPTIONS(X) \
    X(STRING, "row",      "taps along a row",                             row, "1", RUNTIME) \
    X(STRING, "column",   "taps down a column",                           column, "1", RUNTIME) \
    X(INT,    "anchor_x", "the row tap on the pixel (-1: the middle)",    anchor_x, -1, -1, LFV_MAX_SEPARABLE_TAPS - 1, RUNTIME) \
    X(INT,    "anchor_y", "the column tap on the pixel (-1: the middle)", anchor_y, -1, -1, LFV_MAX_SEPARABLE_TAPS - 1, RUNTIME) \
    X(DOUBLE, "scale",    "multiplies the sum",                           scale, 1, -1e15, 1e15, RUNTIME) \
    X(DOUBLE, "bias",     "levels that are added to the result",                     bias, 0, -LFV_MAX_BIAS, LFV_MAX_BIAS, RUNTIME) \
    LFV_BORDER_OPTION(X, LFV_BORDER_MIRROR, LFV_BORDER_ZERO, RUNTIME) \
    LFV_PLANES_OPTION(X, 15)
// clang-format on

typedef struct LFVConvolvePlan {
    int nb_scales;
    LFVSeparableTaps taps[LFV_MAX_OUTPUTS][LFV_MAX_PLANES];
    LFVTask *dog; ///< the subtraction, if outputs are differences of neighbouring scales
    int rising[LFV_MAX_OUTPUTS]; ///< scale i is no coarser than scale i + 1
    int border;
    int planes;

    /* The C path's memory. */
    LFVWordTaps word_taps[LFV_MAX_OUTPUTS][LFV_MAX_PLANES][2]; ///< of the row, and of the column
    uint32_t *mid; ///< the row pass of a plane, then that of a row of border
    size_t mid_pitch;
    uint32_t *lines; ///< one for each slice
    size_t line_size;
    LFVImage coarsest;
} LFVConvolvePlan;

/** The number of pictures that these parameters give, or an error. */
int lfv_scalespace_outputs(const LFVScalespaceParams *params, LFVError *err);

/** Turns scale i into output i of a DoG, given the next scale: the finer minus the coarser. */
static inline void lfv_dog_step(const LFVConvolvePlan *plan, const LFVImage *scale,
                                const LFVImage *next, int i)
{
    lfv_subtract(plan->dog, scale, plan->rising[i] ? scale : next, plan->rising[i] ? next : scale);
}

int lfv_convolve_prepare(LFVTask *task);
void lfv_convolve_run(LFVTask *task, const LFVJob *job);

#endif /* LFV_VISION_CONVOLVE_CONVOLVE_H */
