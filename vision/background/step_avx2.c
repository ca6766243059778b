/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A step of the background, for AVX2. */

#define LFV_VECTOR_BITS 256
#include "step_template.h"
