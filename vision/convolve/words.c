/*
 * The taps for a convolution of 16-bit words.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "words.h"

static int fits_signed_words(const LFVTaps *taps)
{
    for (int k = 0; k < taps->count; k++)
        if (((const int32_t *)taps->tap)[k] > INT16_MAX)
            return 0;
    return 1;
}

static LFVWordTaps pair_up(LFVTask *task, const LFVTaps *taps, int is_row)
{
    const int listed = is_row ? taps->count / 2 + 1 : taps->count;
    uint32_t *pairs = lfv_task_alloc(task, LFV_DIV_UP(listed, 2), sizeof(*pairs));
    LFVWordTaps words = { pairs, taps->count, is_row, (uint32_t)taps->round, taps->shift };

    for (int k = 0; pairs && k < listed; k++) {
        const uint32_t tap = ((const uint32_t *)taps->tap)[k];

        pairs[k / 2] |= tap << 16 * (k % 2);
        words.round += is_row ? 0 : 32768 * tap;
    }
    return words;
}

void lfv_word_taps_prepare(LFVTask *task, LFVWordTaps words[2], const LFVSeparableTaps *taps)
{
    if (task->in->fmt.bytes > 1 || taps->precision != LFV_PRECISION_16 || !taps->row.symmetric ||
        !fits_signed_words(&taps->row) || !fits_signed_words(&taps->column))
        return;
    words[0] = pair_up(task, &taps->row, 1);
    words[1] = pair_up(task, &taps->column, 0);
}
