/*
 * A result as named text: the columns of a stats file, and the keys of frame metadata.
 * No number here depends on the locale.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_FIELDS_H
#define LFV_FILTER_RESULTS_FIELDS_H

#include "vision/base/result.h"

#define LFV_MAX_FIELDS   20
#define LFV_MAX_DECIMALS 12

typedef struct LFVField {
    const char *name;
    char text[24]; ///< empty where nothing was found
    int length;
} LFVField;

/** @param object NULL for the names alone, or for a centroid that was not found */
int ff_lfv_fields(LFVField *fields, const LFVResult *result, const LFVObject *object);

void ff_lfv_print_whole(LFVField *field, int64_t value);
void ff_lfv_print_fixed(LFVField *field, double value, int decimals);

/** With no more decimals than it needs. */
void ff_lfv_print_level(LFVField *field, double value);

#endif /* LFV_FILTER_RESULTS_FIELDS_H */
