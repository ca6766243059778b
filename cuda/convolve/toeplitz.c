/*
 * Lays taps out as Toeplitz matrices, in the fragments that mma.sync takes.
 *
 * Lane 4 g + t holds four registers of four bytes. To mma.sync, register q is row g + 8 (q % 2) of
 * the matrix, and columns 4 t + 16 (q / 2) onwards. Which output is which row, and which input
 * which column, is ours to choose, and is chosen so that no sample has to change lanes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "toeplitz.h"

/* How far the input that a byte multiplies lies past its output, in the first k-step. */
static int distance(int down, int lane, int q, int byte)
{
    int g = lane / 4, t = lane % 4;

    if (down)
        return 16 * (q / 2) + 8 * (byte / 2) + 2 * t + byte % 2 - (g + 8 * (q % 2));
    return 8 * t + 4 * (q / 2) + byte - (4 * (g / 2) + 2 * (q % 2) + g % 2);
}

uint8_t *lfv_toeplitz_fragments(uint8_t *out, const LFVTaps *taps, const LFVToeplitz *matrix)
{
    const int32_t *tap = taps->tap;

    for (int k_step = 0; k_step < matrix->k_steps; k_step++) {
        for (int limb = 0; limb < matrix->limbs; limb++) {
            for (int i = 0; i < LFV_FRAGMENT_BYTES; i++) {
                int offset =
                    32 * k_step + distance(matrix->down, i / 16, i / 4 % 4, i % 4) - matrix->before;
                int k = offset / matrix->step + taps->anchor;

                *out++ =
                    offset % matrix->step || k < 0 || k >= taps->count ? 0 : tap[k] >> 8 * limb;
            }
        }
    }
    return out;
}
