/*
 * Operations that make each sample from a weighted sum of its neighbours, with whole taps: avgblur,
 * convolution, gradient and unsharp. They share one plan, one C path and their kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_FILTER2D_FILTER2D_H
#define LFV_VISION_FILTER2D_FILTER2D_H

#include "vision/base/stencil.h"
#include "vision/ops.h"
#include "finish.h"

#define LFV_MAX_MATRIX_RADIUS   3
#define LFV_MAX_MATRIX          (2 * LFV_MAX_MATRIX_RADIUS + 1)
#define LFV_MAX_BINOMIAL_RADIUS 11
#define LFV_MAX_BOX_RADIUS      1024

typedef struct LFVAvgBlurParams {
    int radius, planes;
    int radius_v; ///< 0: as radius
} LFVAvgBlurParams;

/** Each by LFVComponent. */
typedef struct LFVConvolutionParams {
    const char *matrix[4];
    double scale[4]; ///< 0: the reciprocal of the taps' sum
    double bias[4];
    int mode[4]; ///< any but 0, a square, is refused
} LFVConvolutionParams;

enum LFVGradientTaps {
    LFV_GRADIENT_SOBEL,
    LFV_GRADIENT_PREWITT,
    LFV_GRADIENT_SCHARR,
};

typedef struct LFVGradientParams {
    int taps; ///< an LFVGradientTaps
    int planes;
    double scale, delta;
} LFVGradientParams;

/** Each for luma or RGB, for chroma, and for alpha. */
typedef struct LFVUnsharpParams {
    int w[3], h[3];
    double amount[3];
} LFVUnsharpParams;

/* Each list is in the order of FFmpeg's filter, since options may go unnamed. */
// clang-format off
#define LFV_AVGBLUR_OPTIONS(X) \
    X(INT, "sizeX", "samples on each side",          radius,   1, 1, LFV_MAX_BOX_RADIUS, RUNTIME) \
    LFV_PLANES_OPTION(X, 15) \
    X(INT, "sizeY", "above and below (0: as sizeX)", radius_v, 0, 0, LFV_MAX_BOX_RADIUS, RUNTIME)

#define LFV_MATRIX_OPTION(X, c) X(STRING, #c "m",    "9, 25 or 49 taps for component " #c, matrix[c], "0 0 0 0 1 0 0 0 0", RUNTIME)
#define LFV_RDIV_OPTION(X, c)   X(DOUBLE, #c "rdiv", "multiplies the sum (0: normalises)", scale[c], 0, 0, INT32_MAX, RUNTIME)
#define LFV_BIAS_OPTION(X, c)   X(DOUBLE, #c "bias", "value that is added to the scaled result",                bias[c],  0, 0, INT32_MAX, RUNTIME)
#define LFV_MODE_OPTION(X, c)   X(ENUM,   #c "mode", "shape of the matrix",                mode[c],  0, 0, 2, "mode", RUNTIME)
#define LFV_FOUR_OPTIONS(X, option) option(X, 0) option(X, 1) option(X, 2) option(X, 3)

#define LFV_CONVOLUTION_OPTIONS(X) \
    LFV_FOUR_OPTIONS(X, LFV_MATRIX_OPTION) \
    LFV_FOUR_OPTIONS(X, LFV_RDIV_OPTION) \
    LFV_FOUR_OPTIONS(X, LFV_BIAS_OPTION) \
    LFV_FOUR_OPTIONS(X, LFV_MODE_OPTION) \
    X(CONST, "square", "3x3, 5x5 or 7x7", 0, "mode") \
    X(CONST, "row",    "not supported",   1, "mode") \
    X(CONST, "column", "not supported",   2, "mode")

#define LFV_GRADIENT_OPTIONS(X) \
    LFV_PLANES_OPTION(X, 15) \
    X(DOUBLE, "scale", "multiplies the magnitude", scale, 1, 0,      65535, RUNTIME) \
    X(DOUBLE, "delta", "value that is added to the scaled result",      delta, 0, -65535, 65535, RUNTIME)

#define LFV_UNSHARP_GROUP(X, i, width, height, strength, preset) \
    X(INT,    width,    "width of the blur",               w[i],      5, 3, 2 * LFV_MAX_BINOMIAL_RADIUS + 1, RUNTIME) \
    X(INT,    height,   "height of the blur",              h[i],      5, 3, 2 * LFV_MAX_BINOMIAL_RADIUS + 1, RUNTIME) \
    X(DOUBLE, strength, "above 0 sharpens, below 0 blurs", amount[i], preset, -2, 5, RUNTIME)

#define LFV_UNSHARP_OPTIONS(X) \
    LFV_UNSHARP_GROUP(X, 0, "luma_msize_x",   "luma_msize_y",   "luma_amount",   1) \
    LFV_UNSHARP_GROUP(X, 1, "chroma_msize_x", "chroma_msize_y", "chroma_amount", 0) \
    LFV_UNSHARP_GROUP(X, 2, "alpha_msize_x",  "alpha_msize_y",  "alpha_amount",  0)
// clang-format on

/** What is done to one channel. */
typedef struct LFVFilter2d {
    int radius_x, radius_y;
    /** Centred, and only where both radii fit. A gradient has a second matrix. */
    int32_t matrix[2][LFV_MAX_MATRIX][LFV_MAX_MATRIX];
    LFVFinishTerms terms;
} LFVFilter2d;

typedef struct LFVFilter2dPlan {
    LFVStencil stencil; ///< its planes leave out each component that would not change
    int finish;         ///< an LFVFinish
    LFVFilter2d of[4];  ///< by lfv_slot()
} LFVFilter2dPlan;

static inline int lfv_fits_matrix(const LFVFilter2d *filter)
{
    return LFV_MAX(filter->radius_x, filter->radius_y) <= LFV_MAX_MATRIX_RADIUS;
}

/** For a mean or an unsharp mask: the tap at an offset along one axis, or 0 beyond the radius. */
uint32_t lfv_separable_tap(int finish, int radius, int offset);

int lfv_avgblur_plan(LFVTask *task, const void *params);
int lfv_convolution_plan(LFVTask *task, const void *params);
int lfv_gradient_plan(LFVTask *task, const void *params);
int lfv_unsharp_plan(LFVTask *task, const void *params);

#endif /* LFV_VISION_FILTER2D_FILTER2D_H */
