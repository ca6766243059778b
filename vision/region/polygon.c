/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Polygons, filled by scan lines. */

#include <errno.h>
#include <math.h>
#include <string.h>

#include "vision/base/parse.h"
#include "polygon.h"

#define UNIT     1000
#define FARTHEST (2 * LFV_MAX_SIDE)

enum Mark {
    CROSSED = 1, ///< an odd number of edges lie between this pixel and the one before
    OUTLINE = 2,
};

int lfv_polygon_parse(LFVPolygon *polygon, const char *option, const char *text, LFVError *err)
{
    double numbers[2 * LFV_MAX_CORNERS];
    const int count = lfv_parse_list(option, text, numbers, LFV_COUNT(numbers), err);

    if (count < 0)
        return count;
    if (count % 2 || count < 6)
        return lfv_fail(
            err, EINVAL,
            "%s: %d numbers do not make a polygon. It needs three or more corners, as in "
            "0 0|90 0|45 60",
            option, count);
    for (int i = 0; i < count; i++)
        if (fabs(numbers[i]) > FARTHEST)
            return lfv_fail(err, EINVAL, "%s: %g is not from %d to %d", option, numbers[i],
                            -FARTHEST, FARTHEST);
    polygon->count = count / 2;
    for (int i = 0; i < polygon->count; i++)
        polygon->corner[i] = (struct LFVCorner){ llround(UNIT * numbers[2 * i]),
                                                 llround(UNIT * numbers[2 * i + 1]) };
    return 0;
}

static int64_t round_up(int64_t numerator, int64_t denominator)
{
    return numerator / denominator + (numerator % denominator > 0);
}

/* For an edge from a down to b, and a row that meets it. */
static void mark_edge(uint8_t *marks, int w, int64_t y, struct LFVCorner a, struct LFVCorner b)
{
    const int64_t height = b.y - a.y, crossing = a.x * height + (y - a.y) * (b.x - a.x);
    int64_t x = height ? round_up(crossing, height * UNIT) : round_up(LFV_MIN(a.x, b.x), UNIT);

    if (!height)
        for (x = LFV_MAX(x, 0); x < w && x * UNIT <= LFV_MAX(a.x, b.x); x++)
            marks[x] |= OUTLINE;
    else if (x >= 0 && x < w && x * height * UNIT == crossing)
        marks[x] |= OUTLINE;
    /* A corner counts for the edge below it alone. */
    if (y < b.y && x < w)
        marks[LFV_MAX(x, 0)] ^= CROSSED;
}

void lfv_polygon_row(const LFVPolygon *polygon, uint8_t *inside, int w, int row)
{
    const int64_t y = (int64_t)row * UNIT;

    memset(inside, 0, w);
    for (int i = 0; i < polygon->count; i++) {
        const struct LFVCorner a = polygon->corner[i],
                               b = polygon->corner[(i + 1) % polygon->count];

        if (LFV_MIN(a.y, b.y) <= y && y <= LFV_MAX(a.y, b.y))
            mark_edge(inside, w, y, a.y < b.y ? a : b, a.y < b.y ? b : a);
    }
    for (int x = 0, odd = 0; x < w; x++) {
        odd ^= inside[x] & CROSSED;
        inside[x] = (inside[x] & OUTLINE) | odd;
    }
}
