/*
 * The passes of taps.h for a blur of 8-bit samples, with levels and mid in 16-bit words. That
 * halves the memory, and one instruction multiplies two words and adds the products.
 *
 * That instruction takes signed numbers, so mid is stored with its top bit flipped, which is
 * 32768 less.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_CONVOLVE_WORDS_H
#define LFV_VISION_CONVOLVE_WORDS_H

#include "vision/base/cpu.h"
#include "taps.h"

/* A row is read and written up to a multiple of so many words. */
#define LFV_WORD_BLOCK 64

typedef struct LFVWordTaps {
    const uint32_t *pairs; ///< two taps in each, the first in the low half
    int count;             ///< of the taps before any were folded
    int is_row;            ///< then they are folded: the list ends with the one in the middle
    uint32_t round;        ///< which also gives back what mid lacks
    int shift;
} LFVWordTaps;

/** Sets the taps of the row and of the column, unless the format or the taps do not suit. */
void lfv_word_taps_prepare(LFVTask *task, LFVWordTaps words[2], const LFVSeparableTaps *taps);

/** Tap k multiplies in[k] + start. Returns how many of the n samples it has done, which is all. */
LFV_DECLARE_WITH_VECTORS(lfv_fir_words, (uint16_t * out, const void *const *in, int start, int n,
                                         const LFVWordTaps *taps));

#endif /* LFV_VISION_CONVOLVE_WORDS_H */
