/*
 * A result as named text.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <string.h>

#include "fields.h"

#define DECIMALS 4

/* Prints count / 10^decimals. With snprintf(), a row would take longer than its kernels do. */
static void print_decimal(LFVField *field, int64_t count, int decimals)
{
    char text[sizeof(field->text)], *const end = text + sizeof(text), *at = end;
    uint64_t rest = count < 0 ? -(uint64_t)count : (uint64_t)count;

    *--at = 0;
    for (int place = -decimals; rest || place <= 0; place++, rest /= 10) {
        if (!place && decimals)
            *--at = '.';
        *--at = (char)('0' + rest % 10);
    }
    if (count < 0)
        *--at = '-';
    memcpy(field->text, at, end - at);
}

void ff_lfv_print_fixed(LFVField *field, double value, int decimals)
{
    int64_t unit = 1;

    for (int i = 0; i < decimals; i++)
        unit *= 10;
    print_decimal(field, llrint(fmin(fmax(value * unit, -9e18), 9e18)), decimals);
}

void ff_lfv_print_level(LFVField *field, double value)
{
    char *last;

    ff_lfv_print_fixed(field, value, 6);
    for (last = field->text + strlen(field->text) - 1; *last == '0'; last--)
        *last = 0;
    if (*last == '.')
        *last = 0;
}

static LFVField *whole(LFVField *field, const char *name, int known, int64_t value)
{
    *field = (LFVField){ .name = name };
    if (known)
        print_decimal(field, value, 0);
    return field + 1;
}

static LFVField *real(LFVField *field, const char *name, int known, double value)
{
    *field = (LFVField){ .name = name };
    if (known)
        ff_lfv_print_fixed(field, value, DECIMALS);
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
