/*
 * Numbers as text, and the numbers that such text stands for.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libavutil/avassert.h"
#include "libavutil/intreadwrite.h"
#include "libavutil/macros.h"

#include "fields.h"

/* Nine digits tell any two floats apart. */
#define FLOAT_FORMAT "%.9g"

static const int decimals_of[] = { [LFV_STYLE_PLAIN] = 4,
                                   [LFV_STYLE_TIME] = 6,
                                   [LFV_STYLE_FACTOR] = 8,
                                   [LFV_STYLE_LEVEL] = 6,
                                   [LFV_STYLE_AXIS] = 4 };

/* Digits are printed in groups of four. */
#define GROUP      4
#define GROUP_SIZE 10000

/* The text of 0000 to 9999, the first digit in the lowest byte. */
// clang-format off
#define ONE(a, b, c, d) MKTAG('0' + (a), '0' + (b), '0' + (c), '0' + (d))
#define TEN(a, b, c) \
    ONE(a, b, c, 0), ONE(a, b, c, 1), ONE(a, b, c, 2), ONE(a, b, c, 3), ONE(a, b, c, 4), \
    ONE(a, b, c, 5), ONE(a, b, c, 6), ONE(a, b, c, 7), ONE(a, b, c, 8), ONE(a, b, c, 9)
#define HUNDRED(a, b) \
    TEN(a, b, 0), TEN(a, b, 1), TEN(a, b, 2), TEN(a, b, 3), TEN(a, b, 4), \
    TEN(a, b, 5), TEN(a, b, 6), TEN(a, b, 7), TEN(a, b, 8), TEN(a, b, 9)
#define THOUSAND(a) \
    HUNDRED(a, 0), HUNDRED(a, 1), HUNDRED(a, 2), HUNDRED(a, 3), HUNDRED(a, 4), \
    HUNDRED(a, 5), HUNDRED(a, 6), HUNDRED(a, 7), HUNDRED(a, 8), HUNDRED(a, 9)

static const uint32_t groups[GROUP_SIZE] = {
    THOUSAND(0), THOUSAND(1), THOUSAND(2), THOUSAND(3), THOUSAND(4),
    THOUSAND(5), THOUSAND(6), THOUSAND(7), THOUSAND(8), THOUSAND(9),
};
// clang-format on

/* The functions named put return the end of their text, and may write four bytes beyond it. */
static av_always_inline char *put_last_digits(char *at, unsigned group, int count)
{
    AV_WL32(at, groups[group] >> 8 * (GROUP - count));
    return at + count;
}

static av_always_inline char *put_short(char *at, unsigned group)
{
    /* The last digit is printed even if it is 0. */
    const uint32_t values = (groups[group] - groups[0]) | 1 << 8 * (GROUP - 1);
    const unsigned zeros = (unsigned)__builtin_ctz(values) / 8;

    AV_WL32(at, groups[group] >> 8 * zeros);
    return at + GROUP - zeros;
}

static char *put_long(char *at, uint64_t value)
{
    if (value < GROUP_SIZE)
        return put_short(at, value);
    return put_last_digits(put_long(at, value / GROUP_SIZE), value % GROUP_SIZE, GROUP);
}

/* With leading zeros. */
static char *put_digits(char *at, uint64_t value, int count)
{
    if (count > GROUP)
        at = put_digits(at, value / GROUP_SIZE, count - GROUP);
    return put_last_digits(at, value % GROUP_SIZE, FFMIN(count, GROUP));
}

static const uint64_t units[LFV_MAX_DECIMALS + 1] = { 1,   1e1, 1e2, 1e3,  1e4,  1e5, 1e6,
                                                      1e7, 1e8, 1e9, 1e10, 1e11, 1e12 };

/* Puts count / 10^decimals. With snprintf(), a row would take longer than its kernels do. */
static av_always_inline char *put_decimal(char *at, int64_t count, int decimals)
{
    /* The sign of an angle is a matter of chance, so it takes no branch. */
    const uint64_t is_negative = (uint64_t)count >> 63, size = (count ^ -is_negative) + is_negative;
    const uint64_t whole = size / units[decimals], fraction = size % units[decimals];

    *at = '-';
    at += is_negative;
    at = whole < GROUP_SIZE ? put_short(at, whole) : put_long(at, whole);
    if (!decimals)
        return at;
    *at++ = '.';
    return decimals <= GROUP ? put_last_digits(at, fraction, decimals)
                             : put_digits(at, fraction, decimals);
}

/* The nearest whole number of 10^-decimals. */
static av_always_inline int64_t count_of(double value, int decimals)
{
    const double count = value * (double)units[decimals];

    return llrint(count > -9e18 ? FFMIN(count, 9e18) : -9e18);
}

static av_always_inline char *put_fixed(char *at, double value, int decimals)
{
    return put_decimal(at, count_of(value, decimals), decimals);
}

static char *put_level(char *at, double value)
{
    at = put_fixed(at, value, decimals_of[LFV_STYLE_LEVEL]);
    while (at[-1] == '0')
        at--;
    return at - (at[-1] == '.');
}

/* Floats may be of any size, so this one takes an exponent where it needs one. */
static char *put_float(char *at, double value)
{
    static const char neutral[] = "0123456789+-e";
    char text[LFV_FIELD_SIZE];
    const char *point;

    snprintf(text, sizeof(text), FLOAT_FORMAT, value);
    /* Whatever else the text has is the decimal point of the locale. */
    point = text + strspn(text, neutral);
    return at + snprintf(at, LFV_FIELD_SIZE, "%.*s%s%s", (int)(point - text), text,
                         *point ? "." : "", point + strcspn(point, neutral));
}

/* What would round to -90 is the same axis as 90, which is in range. */
static av_always_inline double axis_in_range(double degrees)
{
    return degrees <= -89.99995 ? 90 : degrees;
}

/* Each style has a branch of its own, in which the divisor is a constant. */
static av_always_inline char *put_real(char *at, enum LFVStyle style, double value)
{
    if (style == LFV_STYLE_PLAIN)
        return put_fixed(at, value, decimals_of[LFV_STYLE_PLAIN]);
    if (style == LFV_STYLE_LEVEL)
        return put_level(at, value);
    if (style == LFV_STYLE_FLOAT)
        return put_float(at, value);
    if (style == LFV_STYLE_TIME)
        return put_fixed(at, value, decimals_of[LFV_STYLE_TIME]);
    if (style == LFV_STYLE_FACTOR)
        return put_fixed(at, value, decimals_of[LFV_STYLE_FACTOR]);
    return put_fixed(at, axis_in_range(value), decimals_of[LFV_STYLE_AXIS]);
}

static av_always_inline double real_of(const LFVColumn *column, const LFVRow *row)
{
    return *(const double *)((const char *)row + column->offset);
}

static av_always_inline int64_t whole_of(const LFVColumn *column, const LFVRow *row)
{
    const void *value = (const char *)row + column->offset;

    av_assert1(column->size == 4 || column->size == 8);
    if (column->size == 8)
        return *(const int64_t *)value;
    return column->type == 'i' ? (int64_t)(int32_t)AV_RN32A(value) : AV_RN32A(value);
}

static av_always_inline int is_empty(const LFVColumn *column, const LFVRow *row)
{
    return (column->presence == LFV_IF_FOUND && !row->found) ||
           (column->presence == LFV_IF_INTENSITY_KNOWN && isnan(row->features.mean)) ||
           (column->type == 'f' && isnan(real_of(column, row)));
}

static av_always_inline char *put_cell(char *at, const LFVColumn *column, const LFVRow *row)
{
    if (is_empty(column, row))
        return at;
    return column->type == 'f' ? put_real(at, column->style, real_of(column, row))
                               : put_decimal(at, whole_of(column, row), 0);
}

/* A quotient of two exact numbers is rounded once, and so is what strtod() makes of the text. */
static av_always_inline double as_printed(enum LFVStyle style, double value)
{
    char text[LFV_FIELD_SIZE];

    if (style == LFV_STYLE_FLOAT) {
        snprintf(text, sizeof(text), FLOAT_FORMAT, value);
        return strtod(text, NULL);
    }
    return (double)count_of(style == LFV_STYLE_AXIS ? axis_in_range(value) : value,
                            decimals_of[style]) /
           (double)units[decimals_of[style]];
}

void ff_lfv_round_cells(LFVCell *restrict cells, int pitch, const LFVColumn *of, char type,
                        const LFVRow *rows, int count)
{
    const LFVColumn column = *of;

    if (type == 'i') {
        for (int i = 0; i < count; i++)
            cells[i * pitch].whole = whole_of(&column, &rows[i]);
        return;
    }
    for (int i = 0; i < count; i++) {
        if (is_empty(&column, &rows[i]))
            cells[i * pitch].real = NAN;
        else if (column.type == 'f')
            cells[i * pitch].real = as_printed(column.style, real_of(&column, &rows[i]));
        else
            cells[i * pitch].real = (double)whole_of(&column, &rows[i]);
    }
}

char *ff_lfv_put_cells(char *at, const LFVColumn *const *columns, int count, const LFVRow *row)
{
    for (int i = 0; i < count; i++) {
        at = put_cell(at, columns[i], row);
        *at++ = ',';
    }
    return at;
}

static void end_field(LFVField *field, char *end)
{
    field->length = (int)(end - field->text);
    *end = 0;
}

void ff_lfv_print_cell(LFVField *field, const LFVColumn *column, const LFVRow *row)
{
    end_field(field, ff_lfv_put_cells(field->text, &column, 1, row) - 1);
}

void ff_lfv_print_whole(LFVField *field, int64_t value)
{
    end_field(field, put_decimal(field->text, value, 0));
}

void ff_lfv_print_fixed(LFVField *field, double value, int decimals)
{
    av_assert0(decimals >= 0 && decimals <= LFV_MAX_DECIMALS);
    end_field(field, put_fixed(field->text, value, decimals));
}

void ff_lfv_print_threshold(LFVField *field, const LFVResult *result)
{
    end_field(field, (result->depth == LFV_FLOAT_DEPTH ? put_float : put_level)(field->text,
                                                                                result->threshold));
}
