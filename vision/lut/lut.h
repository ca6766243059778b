/*
 * Replaces each level with its entry in a lookup table.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_LUT_LUT_H
#define LFV_VISION_LUT_LUT_H

#include "vision/ops.h"

typedef struct LFVLutParams {
    /** By LFVComponent: an entry for each level, none above the maximum value. NULL keeps levels.
     */
    const uint16_t *table[4];
    int reads_range; ///< the tables hold only for the input's present colour tags
} LFVLutParams;

typedef struct LFVLutPlan {
    int size;         ///< of one table
    uint16_t *tables; ///< one after another, by lfv_slot()
} LFVLutPlan;

#endif /* LFV_VISION_LUT_LUT_H */
