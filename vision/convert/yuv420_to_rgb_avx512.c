/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* 4:2:0 to packed RGB, for AVX-512. */

#define LFV_VECTOR_BITS 512
#include "yuv420_to_rgb_template.h"
