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

#define DECIMALS 4

static int count_digits(uint64_t value)
{
    int count = 1;

    for (; value >= 10; value /= 10)
        count++;
    return count;
}

/* Writes the last count digits of value before end, and returns the others. */
static av_always_inline uint64_t put_digits(char *end, uint64_t value, int count)
{
    for (int i = 1; i <= count; i++, value /= 10)
        end[-i] = (char)('0' + value % 10);
    return value;
}

/* Prints count / 10^decimals. With snprintf(), a row would take longer than its kernels do. */
static av_always_inline void print_decimal(LFVField *field, int64_t count, int decimals)
{
    const uint64_t size = count < 0 ? -(uint64_t)count : (uint64_t)count;
    char fraction[LFV_MAX_DECIMALS];
    const uint64_t whole = put_digits(fraction + decimals, size, decimals);
    const int digits = count_digits(whole);
    char *point = field->text + (count < 0) + digits;

    field->text[0] = '-';
    put_digits(point, whole, digits);
    *point = '.';
    memcpy(point + 1, fraction, decimals);
    field->length = (int)(point - field->text) + (decimals ? 1 + decimals : 0);
    field->text[field->length] = 0;
}

static av_always_inline void print_fixed(LFVField *field, double value, int decimals)
{
    static const double units[LFV_MAX_DECIMALS + 1] = { 1,   1e1, 1e2, 1e3,  1e4,  1e5, 1e6,
                                                        1e7, 1e8, 1e9, 1e10, 1e11, 1e12 };
    const double count = value * units[decimals];

    print_decimal(field, llrint(count > -9e18 ? FFMIN(count, 9e18) : -9e18), decimals);
}

void ff_lfv_print_fixed(LFVField *field, double value, int decimals)
{
    av_assert0(decimals >= 0 && decimals <= LFV_MAX_DECIMALS);
    print_fixed(field, value, decimals);
}

void ff_lfv_print_whole(LFVField *field, int64_t value)
{
    print_decimal(field, value, 0);
}

static void print_level(LFVField *field, double value)
{
    print_fixed(field, value, 6);
    while (field->text[field->length - 1] == '0')
        field->length--;
    field->length -= field->text[field->length - 1] == '.';
    field->text[field->length] = 0;
}

/* Floats may be of any size, so this one takes an exponent where it needs one. */
static void print_float(LFVField *field, double value)
{
    static const char neutral[] = "0123456789+-e";
    char text[sizeof(field->text)];
    const char *point;

    snprintf(text, sizeof(text), "%.9g", value);
    /* Whatever else the text has is the decimal point of the locale. */
    point = text + strspn(text, neutral);
    field->length = snprintf(field->text, sizeof(field->text), "%.*s%s%s", (int)(point - text),
                             text, *point ? "." : "", point + strcspn(point, neutral));
}

void ff_lfv_print_threshold(LFVField *field, const LFVResult *result)
{
    (result->depth == LFV_FLOAT_DEPTH ? print_float : print_level)(field, result->threshold);
}

static void print_real(LFVField *field, enum LFVStyle style, double value)
{
    if (style == LFV_STYLE_LEVEL)
        print_level(field, value);
    else if (style == LFV_STYLE_FLOAT)
        print_float(field, value);
    else if (style == LFV_STYLE_TIME)
        print_fixed(field, value, 6);
    else /* What would round to -90 is the same axis as 90, which is in range. */
        print_fixed(field, style == LFV_STYLE_AXIS && value <= -89.99995 ? 90 : value, DECIMALS);
}

void ff_lfv_print_cell(LFVField *field, const LFVColumn *column, const LFVRow *row)
{
    const void *value = (const char *)row + column->offset;

    field->text[0] = field->length = 0;
    if ((column->presence == LFV_IF_FOUND && !row->found) ||
        (column->presence == LFV_IF_INTENSITY_KNOWN && isnan(row->features.mean)))
        return;
    av_assert1(column->size == 4 || column->size == 8);
    if (column->type == 'f') {
        if (!isnan(*(const double *)value))
            print_real(field, column->style, *(const double *)value);
    } else if (column->size == 8) {
        print_decimal(field, *(const int64_t *)value, 0);
    } else {
        print_decimal(field,
                      column->type == 'i' ? (int64_t)(int32_t)AV_RN32A(value) : AV_RN32A(value), 0);
    }
}
