/*
 * Lays taps out as the Toeplitz matrices of cuda/convolve/mma.cuh.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_CONVOLVE_TOEPLITZ_H
#define LFV_CUDA_CONVOLVE_TOEPLITZ_H

#include "vision/convolve/taps.h"

#define LFV_FRAGMENT_BYTES 512

typedef struct LFVToeplitz {
    int down;    ///< for the column pass
    int step;    ///< samples from one tap to the next
    int before;  ///< samples from the first input to the first output
    int k_steps; ///< of 32 inputs
    int limbs;   ///< bytes of each tap
} LFVToeplitz;

/** Writes k_steps * limbs fragments, and returns the end of them. */
uint8_t *lfv_toeplitz_fragments(uint8_t *out, const LFVTaps *taps, const LFVToeplitz *matrix);

#endif /* LFV_CUDA_CONVOLVE_TOEPLITZ_H */
