/*
 * Lays taps out as the banded matrices of cuda/convolve/mma.cuh.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_CONVOLVE_TOEPLITZ_H
#define LFV_CUDA_CONVOLVE_TOEPLITZ_H

#include "vision/convolve/taps.h"

#define LFV_FRAGMENT_BYTES 512

typedef struct LFVBand {
    int down;   ///< for the column pass
    int step;   ///< samples from one tap to the next
    int before; ///< samples from the first input to the first output
    int chunks; ///< of 32 inputs
    int digits; ///< bytes of each tap
} LFVBand;

/** Writes chunks * digits fragments, and returns the end of them. */
uint8_t *lfv_fragments_write(uint8_t *out, const LFVTaps *taps, const LFVBand *band);

#endif /* LFV_CUDA_CONVOLVE_TOEPLITZ_H */
