/*
 * A result as named text.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <string.h>

#include "libavutil/avassert.h"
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

void ff_lfv_print_level(LFVField *field, double value)
{
    print_fixed(field, value, 6);
    while (field->text[field->length - 1] == '0')
        field->length--;
    field->length -= field->text[field->length - 1] == '.';
    field->text[field->length] = 0;
}

static LFVField *whole(LFVField *field, const char *name, int known, int64_t value)
{
    *field = (LFVField){ .name = name };
    if (known)
        ff_lfv_print_whole(field, value);
    return field + 1;
}

static LFVField *real(LFVField *field, const char *name, int known, double value)
{
    *field = (LFVField){ .name = name };
    if (known)
        print_fixed(field, value, DECIMALS);
    return field + 1;
}

int ff_lfv_fields(LFVField *fields, const LFVResult *result, const LFVObject *object)
{
    static const LFVObject none;
    const LFVObject *o = object ? object : &none;
    const LFVFeatures *features = lfv_object_features(o);
    int centroid = result->kind == LFV_KIND_CENTROID, found = object && (!centroid || o->mass);
    LFVField *f = whole(fields, centroid ? "found" : "id", 1, centroid ? found : o->id);

    f = real(f, "x", found, o->x);
    f = real(f, "y", found, o->y);
    f = whole(f, "area", 1, (int64_t)(object ? o->area : result->area));
    f = whole(f, "mass", 1, (int64_t)o->mass);
    f = whole(f, "x1", found, o->x1);
    f = whole(f, "y1", found, o->y1);
    f = whole(f, "x2", found, o->x2);
    f = whole(f, "y2", found, o->y2);
    /* What would round to -90 is the same axis as 90, which is in range. */
    f = real(f, "angle", found, o->angle <= -89.99995 ? 90 : o->angle);
    f = real(f, "major", found, o->major);
    f = real(f, "minor", found, o->minor);
    if (centroid) {
        f = whole(f, "peak_x", found, o->peak_x);
        f = whole(f, "peak_y", found, o->peak_y);
        f->name = "threshold";
        ff_lfv_print_level(f++, result->threshold);
    }
    if (result->has_regions)
        f = whole(f, "region", 1, o->region);
    if (result->has_merged)
        f = whole(f, "merged", 1, o->merged);
    if (result->features & LFV_FEATURE_SHAPE) {
        f = real(f, "perimeter", !isnan(features->perimeter), features->perimeter);
        f = real(f, "hull_area", !isnan(features->hull_area), features->hull_area);
    }
    if (result->features & LFV_FEATURE_INTENSITY) {
        f = whole(f, "min", !isnan(features->mean), features->min);
        f = real(f, "mean", !isnan(features->mean), features->mean);
        f = whole(f, "max", !isnan(features->mean), features->max);
    }
    return (int)(f - fields);
}
