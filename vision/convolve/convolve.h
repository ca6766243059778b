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

typedef struct LFVSeparableParams {
    const char *row, *column;
    int anchor_x, anchor_y; ///< negative: count / 2
    double scale, bias;
    int border;
    int planes;
} LFVSeparableParams;

typedef struct LFVConvolvePlan {
    int nb_scales;
    LFVSeparableTaps taps[LFV_MAX_OUTPUTS][LFV_MAX_PLANES];
    int dog;                     ///< outputs are differences of neighbouring scales
    int rising[LFV_MAX_OUTPUTS]; ///< scale i is no coarser than scale i + 1
    int border;
    int planes;

    /* The C path's memory. */
    uint32_t *mid; ///< the row pass of a plane, then that of a row of border
    size_t mid_pitch;
    uint32_t *lines; ///< one for each slice
    size_t line_size;
    LFVImage coarsest;
} LFVConvolvePlan;

/** The number of pictures that these parameters give, or an error. */
int lfv_scalespace_outputs(const LFVScalespaceParams *params, LFVError *err);

/** Turns scale i into output i of a DoG, given the next scale. */
static inline LFVSubtraction lfv_dog_step(const LFVTask *task, const LFVImage *scale,
                                          const LFVImage *next, int i)
{
    const LFVConvolvePlan *plan = task->plan;

    return (LFVSubtraction){ scale, next, !plan->rising[i], 1 << (task->in->fmt.depth - 1),
                             plan->planes };
}

int lfv_convolve_prepare(LFVTask *task);
void lfv_convolve_run(LFVTask *task, const LFVJob *job);

#endif /* LFV_VISION_CONVOLVE_CONVOLVE_H */
