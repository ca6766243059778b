/*
 * Lays taps out as banded matrices.
 *
 * Lane 4 g + t holds four registers of four bytes. To mma.sync, register q is row g + 8 (q % 2) of
 * the matrix, and columns 4 t + 16 (q / 2) onwards. Which output is which row, and which input
 * which column, is ours to choose, and is chosen so that no sample has to change lanes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "toeplitz.h"

/* How far the input that a byte weighs lies past its output, in the first chunk. */
static int distance(int down, int lane, int q, int byte)
{
    int g = lane / 4, t = lane % 4;

    if (down)
        return 16 * (q / 2) + 8 * (byte / 2) + 2 * t + byte % 2 - (g + 8 * (q % 2));
    return 8 * t + 4 * (q / 2) + byte - (4 * (g / 2) + 2 * (q % 2) + g % 2);
}

uint8_t *lfv_fragments_write(uint8_t *out, const LFVTaps *taps, const LFVBand *band)
{
    const int32_t *tap = taps->tap;

    for (int chunk = 0; chunk < band->chunks; chunk++) {
        for (int digit = 0; digit < band->digits; digit++) {
            for (int i = 0; i < LFV_FRAGMENT_BYTES; i++) {
                int offset =
                    32 * chunk + distance(band->down, i / 16, i / 4 % 4, i % 4) - band->before;
                int k = offset / band->step + taps->anchor;

                *out++ = offset % band->step || k < 0 || k >= taps->count ? 0 : tap[k] >> 8 * digit;
            }
        }
    }
    return out;
}
