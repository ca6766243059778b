/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A step of the background, for AVX-512. */

#define LFV_VECTOR_BITS 512
#include "step_template.h"
