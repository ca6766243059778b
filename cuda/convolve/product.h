/*
 * A small separable filter with signed taps as their outer product, which takes one pass.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_CONVOLVE_PRODUCT_H
#define LFV_CUDA_CONVOLVE_PRODUCT_H

#include "vision/convolve/taps.h"
#include "vision/filter2d/filter2d.h"

/** Returns whether a matrix can give the same bytes, and if so fills the plan's finish and filters.
 */
int lfv_outer_product(LFVFilter2dPlan *plan, const LFVSeparableTaps *taps);

#endif /* LFV_CUDA_CONVOLVE_PRODUCT_H */
