/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Convolution of 16-bit words, for AVX2. */

#define LFV_VECTOR_BITS 256
#include "words_template.h"
