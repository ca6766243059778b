/*
 * A clock has pixels that keep switching between two far levels, near the top or the bottom. So has
 * an animal that fidgets there. But a clock's are in a line of text: rows that cross many strokes,
 * between rows that cross few.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <stdlib.h>

#include "clock.h"

#define BAND_SHARE     6  /* text lies within this part of the height from an edge */
#define LEAST_HEIGHT   6  /* of a digit, in pixels */
#define FEWEST_STROKES 6  /* edges in a row of text */
#define REACH          12 /* heights of a digit, to each side of the one that changes most */

typedef struct Search {
    const Sample *sample;
    const Picture *median;
    int step; ///< the least difference between a stroke and its ground
    int first_row, end_row;
} Search;

static int switches_at(const Search *s, int x, int y)
{
    int count = 0;

    for (int i = 1; i < s->sample->count; i++)
        count += abs(picture_at(s->sample->pictures[i], x, y) -
                     picture_at(s->sample->pictures[i - 1], x, y)) > s->step;
    return count;
}

/* The edges in a stretch of a row. Each is counted once, however blurred it is. */
static int edges_in_row(const Search *s, int x0, int x1, int y)
{
    const Picture *p = s->sample->pictures[s->sample->count / 2];
    int count = 0;

    for (int x = x0; y >= 0 && y < p->spec.h && x < x1; x++) {
        const int is_edge = abs(picture_at(p, x + 2, y) - picture_at(p, x, y)) > s->step;

        count += is_edge;
        x += is_edge;
    }
    return count;
}

/* A row belongs to the digit if any pixel near the busiest one switches there. */
static int is_in_digit(const Search *s, int x, int y)
{
    int most = 0;

    for (int u = x - LEAST_HEIGHT; y >= s->first_row && y < s->end_row && u <= x + LEAST_HEIGHT;
         u++)
        most = FFMAX(most, switches_at(s, u, y));
    return 8 * most >= s->sample->count;
}

static int has_strokes(const Search *s, Rectangle line, int x0, int x1)
{
    return edges_in_row(s, x0, x1, line.y + line.h / 4) +
           edges_in_row(s, x0, x1, line.y + 3 * line.h / 4);
}

/* From a pixel of a digit to its line of text, which ends at a gap of more than a letter. */
static Rectangle line_around(const Search *s, int x, int y)
{
    Rectangle line = { x, y, 1, 1 };

    for (; is_in_digit(s, x, line.y - 1); line.y--)
        line.h++;
    while (is_in_digit(s, x, line.y + line.h))
        line.h++;
    for (;
         line.x > FFMAX(x - REACH * line.h, 0) && has_strokes(s, line, line.x - line.h - 2, line.x);
         line.x--)
        line.w++;
    while (line.x + line.w < FFMIN(x + REACH * line.h, s->median->spec.w) &&
           has_strokes(s, line, line.x + line.w - 2, line.x + line.w + line.h))
        line.w++;
    return line;
}

static int is_text(const Search *s, Rectangle line)
{
    const int end = line.x + line.w, inside = has_strokes(s, line, line.x, end) / 2;
    const int beside = FFMIN(edges_in_row(s, line.x, end, line.y - line.h / 3 - 1),
                             edges_in_row(s, line.x, end, line.y + line.h + line.h / 3));

    return line.h >= LEAST_HEIGHT && line.w > 2 * line.h &&
           inside >= FFMAX(FEWEST_STROKES, 1.5 * line.w / line.h) && 3 * beside < inside;
}

static int find_in_band(Rectangle *box, const Search *s)
{
    const LFVSpec *spec = &s->median->spec;
    const int stride = spec->h / 400 + 1;
    int most = s->sample->count / 4, x = -1, y = -1, margin;
    Rectangle line;

    for (int v = s->first_row; v < s->end_row; v += stride) {
        for (int u = 0; u < spec->w; u += stride) {
            const int count = switches_at(s, u, v);

            x = count > most ? u : x;
            y = count > most ? v : y;
            most = FFMAX(most, count);
        }
    }
    if (x < 0 || !is_text(s, line = line_around(s, x, y)))
        return 0;
    margin = line.h / 3 + 1;
    *box = (Rectangle){ FFMAX(line.x - margin, 0), FFMAX(line.y - margin, 0) };
    box->w = FFMIN(line.x + line.w + margin, spec->w) - box->x;
    box->h = FFMIN(line.y + line.h + margin, spec->h) - box->y;
    return 1;
}

int find_clocks(Rectangle *boxes, const Sample *sample, const Picture *median)
{
    const int h = median->spec.h, step = picture_max_value(median) / 5;
    const int count = find_in_band(boxes, &(Search){ sample, median, step, 0, h / BAND_SHARE });

    return count +
           find_in_band(boxes + count, &(Search){ sample, median, step, h - h / BAND_SHARE, h });
}
