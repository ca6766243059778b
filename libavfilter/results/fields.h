/*
 * Numbers as text, for stats files and frame metadata. No number here depends on the locale.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_FIELDS_H
#define LFV_FILTER_RESULTS_FIELDS_H

#include "columns.h"

#define LFV_MAX_DECIMALS 12
#define LFV_FIELD_SIZE   32 /* any number, and what printing it may write beyond its end */

typedef struct LFVField {
    char text[LFV_FIELD_SIZE]; ///< empty where there is no value
    int length;
} LFVField;

/**
 * Writes cells of a row, each with a comma after it, and returns their end.
 * @param at has LFV_FIELD_SIZE bytes for each
 */
char *ff_lfv_put_cells(char *at, const LFVColumn *const *columns, int count, const LFVRow *row);

typedef union LFVCell {
    int64_t whole;
    double real;
} LFVCell;

/**
 * Gives the numbers that would be read from one column of text, with NaN for an empty cell.
 * @param pitch from the cell of one row to that of the next
 * @param type  i for whole numbers, or f for real ones
 */
void ff_lfv_round_cells(LFVCell *cells, int pitch, const LFVColumn *of, char type,
                        const LFVRow *rows, int count);

void ff_lfv_print_cell(LFVField *field, const LFVColumn *column, const LFVRow *row);

void ff_lfv_print_whole(LFVField *field, int64_t value);
void ff_lfv_print_fixed(LFVField *field, double value, int decimals);

/** With no more digits than it needs. */
void ff_lfv_print_threshold(LFVField *field, const LFVResult *result);

#endif /* LFV_FILTER_RESULTS_FIELDS_H */
