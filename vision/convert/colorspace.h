/*
 * The colour arithmetic of a conversion, in float64, as ITU-T H.273 defines it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_CONVERT_COLORSPACE_H
#define LFV_VISION_CONVERT_COLORSPACE_H

#include "vision/base/error.h"
#include "vision/base/image.h"

/** A function of the input's levels at one place. */
typedef struct LFVAffine {
    double gain[4]; ///< by LFVComponent
    double bias;
} LFVAffine;

/** The range of a picture; without a tag, the usual one of its format. */
int lfv_range_of(const LFVSpec *spec);

/** The tags that a picture in format out gets, if these are asked for; see LFVConvertParams. */
LFVColor lfv_output_color(const LFVSpec *in, const LFVFormat *out, int matrix, int range);

/** Sets the level of each component of out, and of padding, before it is rounded or clipped. */
int lfv_color_map(LFVAffine map[LFV_PAD + 1], const LFVSpec *in, const LFVSpec *out, LFVError *err);

#endif /* LFV_VISION_CONVERT_COLORSPACE_H */
