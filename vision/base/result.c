/*
 * From exact sums to a position and axes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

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

void lfv_object_finish(LFVObject *o)
{
    double mass = (double)o->mass, half_gap, cross, mean, spread;
    SignedWide xx, xy, yy;

    if (!o->mass) {
        o->x = (o->x1 + o->x2) / 2.0;
        o->y = (o->y1 + o->y2) / 2.0;
        o->angle = o->major = o->minor = 0;
        return;
    }
    /* The covariances times mass^2, exactly, so that equal axes compare equal. */
    xx = (SignedWide)(o->m20 * o->mass - (LFVWide)o->m10 * o->m10);
    xy = (SignedWide)(o->m11 * o->mass - (LFVWide)o->m10 * o->m01);
    yy = (SignedWide)(o->m02 * o->mass - (LFVWide)o->m01 * o->m01);
    half_gap = (double)(xx - yy) / 2;
    cross = (double)xy;
    mean = (double)(xx + yy) / 2;
    spread = sqrt(half_gap * half_gap + cross * cross);

    o->x = (double)o->m10 / mass;
    o->y = (double)o->m01 / mass;
    o->angle = lfv_atan2_degrees(cross, half_gap) / 2;
    o->major = sqrt(mean + spread) / mass;
    o->minor = sqrt(fmax(mean - spread, 0)) / mass;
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
