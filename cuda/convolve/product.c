/*
 * A separable filter as one matrix. Taps that were whole numbers, or halves or the like, are small
 * ones times a power of two. The row pass then loses nothing to its rounding, and both passes are
 * one sum.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <stdlib.h>

#include "product.h"

/* With taps of more than about two limbs, two passes are faster. */
#define MAX_TAP 32767

/* The largest n for which 2^n divides every tap. */
static int common_zeros(const LFVTaps *taps)
{
    uint32_t bits = 1u << 30;

    for (int i = 0; i < taps->count; i++)
        bits |= ((const uint32_t *)taps->tap)[i];
    return __builtin_ctz(bits);
}

int lfv_outer_product(LFVFilter2dPlan *plan, const LFVSeparableTaps *taps, const LFVFormat *fmt)
{
    const LFVTaps *row = &taps->row, *column = &taps->column;
    LFVFilter2d filter = { lfv_taps_reach(row), lfv_taps_reach(column) };
    int64_t round, gain = 0;
    int zeros;

    if (taps->precision != LFV_PRECISION_32 || !lfv_fits_matrix(&filter) ||
        common_zeros(row) < row->shift)
        return 0;
    zeros = LFV_MIN(common_zeros(row) - row->shift + common_zeros(column), column->shift);
    for (int y = 0; y < column->count; y++) {
        for (int x = 0; x < row->count; x++) {
            const int64_t tap = (int64_t)(((const int32_t *)row->tap)[x] >> row->shift) *
                                    ((const int32_t *)column->tap)[y] >>
                                zeros;

            if (llabs(tap) > MAX_TAP)
                return 0;
            filter.matrix[0][LFV_MAX_MATRIX_RADIUS - column->anchor + y]
                         [LFV_MAX_MATRIX_RADIUS - row->anchor + x] = (int32_t)tap;
            gain += llabs(tap);
        }
    }
    round = column->round >> zeros;
    if (gain * lfv_max_value(fmt) + llabs(round) > INT32_MAX || column->shift - zeros > 30)
        return 0;
    filter.terms = (LFVFinishTerms){ .round = (int32_t)round, .bits = column->shift - zeros };
    plan->finish = LFV_FINISH_SHIFT;
    for (int slot = 0; slot < LFV_COUNT(plan->of); slot++)
        plan->of[slot] = filter;
    return 1;
}
