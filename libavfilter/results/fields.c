/*
 * Numbers as text.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "libavutil/avassert.h"
#include "libavutil/intreadwrite.h"
#include "libavutil/macros.h"

#include "fields.h"

#define DECIMALS     4
#define EIGHT_DIGITS 100000000
#define EACH_BYTE    UINT64_C(0x0101010101010101)

/*
 * The eight digits of a number as the bytes of a word, the first one lowest. The word's lanes hold
 * four digits each, then two, then one. Each product and shift is an exact division of its lanes.
 */
static av_always_inline uint64_t split_digits(uint32_t value)
{
    const uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    const uint64_t hundreds = fours * 5243 >> 19 & UINT64_C(0x0000007F0000007F);
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = twos * 103 >> 10 & UINT64_C(0x000F000F000F000F);

    return tens | (twos - 10 * tens) << 8;
}

/* The functions named put return the end of their text, and may write eight bytes beyond it. */
static av_always_inline char *put_last_digits(char *at, uint64_t digits, int count)
{
    AV_WL64(at, (digits + '0' * EACH_BYTE) >> 8 * (8 - count));
    return at + count;
}

/* Puts value / 10^decimals, for a value below EIGHT_DIGITS and fewer than eight decimals. */
static av_always_inline char *put_short(char *at, uint32_t value, int decimals)
{
    const uint64_t digits = split_digits(value), whole = digits << 8 * decimals;
    const int zeros = __builtin_ctzll(digits | UINT64_C(1) << 8 * (7 - decimals)) / 8;

    at = put_last_digits(at, whole, 8 - decimals - zeros);
    if (!decimals)
        return at;
    *at = '.';
    return put_last_digits(at + 1, digits, decimals);
}

static char *put_long(char *at, uint64_t value)
{
    if (value < EIGHT_DIGITS)
        return put_short(at, value, 0);
    return put_last_digits(put_long(at, value / EIGHT_DIGITS), split_digits(value % EIGHT_DIGITS),
                           8);
}

static const uint64_t units[LFV_MAX_DECIMALS + 1] = { 1,   1e1, 1e2, 1e3,  1e4,  1e5, 1e6,
                                                      1e7, 1e8, 1e9, 1e10, 1e11, 1e12 };

static char *put_any(char *at, uint64_t size, int decimals)
{
    const uint64_t fraction = size % units[decimals];

    at = put_long(at, size / units[decimals]);
    if (!decimals)
        return at;
    *at++ = '.';
    if (decimals <= 8)
        return put_last_digits(at, split_digits(fraction), decimals);
    at = put_last_digits(at, split_digits(fraction / EIGHT_DIGITS), decimals - 8);
    return put_last_digits(at, split_digits(fraction % EIGHT_DIGITS), 8);
}

/* Puts count / 10^decimals. With snprintf(), a row would take longer than its kernels do. */
static av_always_inline char *put_decimal(char *at, int64_t count, int decimals)
{
    const uint64_t size = count < 0 ? -(uint64_t)count : (uint64_t)count;

    *at = '-';
    at += count < 0;
    return size < EIGHT_DIGITS && decimals < 8 ? put_short(at, size, decimals)
                                               : put_any(at, size, decimals);
}

static av_always_inline char *put_fixed(char *at, double value, int decimals)
{
    const double count = value * (double)units[decimals];

    return put_decimal(at, llrint(count > -9e18 ? FFMIN(count, 9e18) : -9e18), decimals);
}

static char *put_level(char *at, double value)
{
    at = put_fixed(at, value, 6);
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

    snprintf(text, sizeof(text), "%.9g", value);
    /* Whatever else the text has is the decimal point of the locale. */
    point = text + strspn(text, neutral);
    return at + snprintf(at, LFV_FIELD_SIZE, "%.*s%s%s", (int)(point - text), text,
                         *point ? "." : "", point + strcspn(point, neutral));
}

static av_always_inline char *put_real(char *at, enum LFVStyle style, double value)
{
    if (style == LFV_STYLE_LEVEL)
        return put_level(at, value);
    if (style == LFV_STYLE_FLOAT)
        return put_float(at, value);
    if (style == LFV_STYLE_TIME)
        return put_fixed(at, value, 6);
    if (style == LFV_STYLE_FACTOR)
        return put_fixed(at, value, 8);
    /* What would round to -90 is the same axis as 90, which is in range. */
    return put_fixed(at, style == LFV_STYLE_AXIS && value <= -89.99995 ? 90 : value, DECIMALS);
}

static av_always_inline char *put_cell(char *at, const LFVColumn *column, const LFVRow *row)
{
    const void *value = (const char *)row + column->offset;

    if ((column->presence == LFV_IF_FOUND && !row->found) ||
        (column->presence == LFV_IF_INTENSITY_KNOWN && isnan(row->features.mean)))
        return at;
    av_assert1(column->size == 4 || column->size == 8);
    if (column->type == 'f')
        return isnan(*(const double *)value) ? at
                                             : put_real(at, column->style, *(const double *)value);
    if (column->size == 8)
        return put_decimal(at, *(const int64_t *)value, 0);
    return put_decimal(
        at, column->type == 'i' ? (int64_t)(int32_t)AV_RN32A(value) : AV_RN32A(value), 0);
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
