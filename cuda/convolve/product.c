/*
 * A separable filter as one matrix. Where the row pass loses nothing, both passes are one sum.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <stdlib.h>

#include "product.h"

/* With taps of more than about two limbs, two passes are faster. */
#define MAX_TAP 32767

int lfv_outer_product(LFVFilter2dPlan *plan, const LFVSeparableTaps *taps)
{
    const LFVTaps *row = &taps->row, *column = &taps->column;
    LFVFilter2d filter = { lfv_taps_reach(row), lfv_taps_reach(column) };

    if (taps->precision != LFV_PRECISION_SMALL || !lfv_fits_matrix(&filter))
        return 0;
    for (int y = 0; y < column->count; y++) {
        int32_t *line = filter.matrix[0][LFV_MAX_MATRIX_RADIUS - column->anchor + y];

        for (int x = 0; x < row->count; x++) {
            const int32_t tap = ((const int32_t *)row->tap)[x] * ((const int32_t *)column->tap)[y];

            if (abs(tap) > MAX_TAP)
                return 0;
            line[LFV_MAX_MATRIX_RADIUS - row->anchor + x] = tap;
        }
    }
    filter.terms = (LFVFinishTerms){ .round = (int32_t)column->round, .bits = column->shift };
    plan->finish = LFV_FINISH_SHIFT;
    for (int slot = 0; slot < LFV_COUNT(plan->of); slot++)
        plan->of[slot] = filter;
    return 1;
}
