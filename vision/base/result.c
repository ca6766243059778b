/*
 * From exact sums to a position and axes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "cpu.h"
#include "exact.h"
#include "result.h"

__extension__ typedef __int128 SignedWide;

const LFVFeatures *lfv_object_features(const LFVObject *o)
{
    static const LFVFeatures unknown = { .perimeter = NAN,
                                         .hull_area = NAN,
                                         .skew = NAN,
                                         .mean = NAN,
                                         .real_min = NAN,
                                         .real_max = NAN };

    return o->features ? o->features : &unknown;
}

int lfv_ascending(const void *a, const void *b)
{
    const uint64_t p = *(const uint64_t *)a, q = *(const uint64_t *)b;

    return (p > q) - (p < q);
}

/* A square root and a quotient take long, so those of several objects are worked on at once. */
#define AT_ONCE 16

typedef struct Ellipses {
    double mass[AT_ONCE], half_gap[AT_ONCE], cross[AT_ONCE], mean[AT_ONCE];
    double angle[AT_ONCE], major[AT_ONCE], minor[AT_ONCE];
} Ellipses;

/* Both conversions give the same number, but the first is a single instruction. */
static double to_double(SignedWide value)
{
    return value == (int64_t)value ? (double)(int64_t)value : (double)value;
}

/* The covariances times mass^2 are exact, so that equal axes compare equal. */
static void find_covariances(Ellipses *e, int i, const LFVObject *o)
{
    const SignedWide xx = (SignedWide)(o->m20 * o->mass - (LFVWide)o->m10 * o->m10);
    const SignedWide xy = (SignedWide)(o->m11 * o->mass - (LFVWide)o->m10 * o->m01);
    const SignedWide yy = (SignedWide)(o->m02 * o->mass - (LFVWide)o->m01 * o->m01);

    e->mass[i] = (double)o->mass;
    e->half_gap[i] = to_double(xx - yy) / 2;
    e->cross[i] = to_double(xy);
    e->mean[i] = to_double(xx + yy) / 2;
}

LFV_ROW_FUNCTION(void, find_axes, (Ellipses *restrict e, int count), (e, count))
{
    for (int i = 0; i < count; i++) {
        const double spread = sqrt(e->half_gap[i] * e->half_gap[i] + e->cross[i] * e->cross[i]);

        e->angle[i] = lfv_atan2_degrees(e->cross[i], e->half_gap[i]) / 2;
        e->major[i] = sqrt(e->mean[i] + spread) / e->mass[i];
        e->minor[i] = sqrt(LFV_MAX(e->mean[i] - spread, 0)) / e->mass[i];
    }
}

static void take_ellipse(LFVObject *o, const Ellipses *e, int i)
{
    if (!o->mass) {
        o->x = (o->x1 + o->x2) / 2.0;
        o->y = (o->y1 + o->y2) / 2.0;
        o->angle = o->major = o->minor = 0;
        return;
    }
    o->x = (double)o->m10 / e->mass[i];
    o->y = (double)o->m01 / e->mass[i];
    o->angle = e->angle[i];
    o->major = e->major[i];
    o->minor = e->minor[i];
}

void lfv_objects_finish(LFVObject *objects, int count)
{
    for (int first = 0; first < count; first += AT_ONCE) {
        const int n = LFV_MIN(count - first, AT_ONCE);
        Ellipses e;

        for (int i = 0; i < n; i++)
            find_covariances(&e, i, &objects[first + i]);
        find_axes(&e, n);
        for (int i = 0; i < n; i++)
            take_ellipse(&objects[first + i], &e, i);
    }
}

/* All unsigned, because an object read from a file may hold any bits. */
void lfv_object_move(LFVObject *o, int dx, int dy)
{
    LFVWide x = (LFVWide)dx, y = (LFVWide)dy, mass = o->mass;
    LFVWide m10 = (LFVWide)(int64_t)o->m10, m01 = (LFVWide)(int64_t)o->m01;

    o->m20 += (2 * m10 + x * mass) * x;
    o->m11 += m10 * y + m01 * x + x * y * mass;
    o->m02 += (2 * m01 + y * mass) * y;
    o->m10 += (uint64_t)(x * mass);
    o->m01 += (uint64_t)(y * mass);
    o->x1 = (int32_t)((uint32_t)o->x1 + dx);
    o->x2 = (int32_t)((uint32_t)o->x2 + dx);
    o->y1 = (int32_t)((uint32_t)o->y1 + dy);
    o->y2 = (int32_t)((uint32_t)o->y2 + dy);
    o->peak_x = (int32_t)((uint32_t)o->peak_x + dx);
    o->peak_y = (int32_t)((uint32_t)o->peak_y + dy);
    o->x += dx;
    o->y += dy;
}

void lfv_result_move(LFVResult *result, int dx, int dy)
{
    for (LFVObject *o = result->objects; o < result->objects + result->nb_objects; o++) {
        if (lfv_has_areas(result->kind)) {
            lfv_object_move(o, dx, dy);
        } else {
            o->x += dx;
            o->y += dy;
        }
    }
}
