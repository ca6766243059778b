/*
 * A copy of a picture's gray values on the host, for a filter that compares later frames with it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_BASE_GRAY_COPY_H
#define LFV_FILTER_BASE_GRAY_COPY_H

#include "vision/pyramid/pyramid.h"
#include "filter.h"

/** Replaces the plane's levels, which are from av_malloc() or NULL. */
int ff_lfv_copy_gray(LFVGrayPlane *plane, const LFVFormat *fmt, const LFVImage *image);

/** The same for a picture of the filter's input, which may be on a GPU. */
int ff_lfv_copy_input_gray(AVFilterContext *ctx, LFVGrayPlane *plane, const LFVImage *picture);

#endif /* LFV_FILTER_BASE_GRAY_COPY_H */
