/*
 * LFV_UNROLL stands before a short loop in code for both processors.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BASE_UNROLL_H
#define LFV_VISION_BASE_UNROLL_H

#include "common.h"

#if LFV_ON_GPU
#define LFV_UNROLL _Pragma("unroll")
#else
#define LFV_UNROLL _Pragma("GCC unroll 32")
#endif

#endif /* LFV_VISION_BASE_UNROLL_H */
