/*
 * The references for blobs with fill_holes and with split.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/blobs/blobs.h"
#include "harness.h"

/* Whether a pixel of the background touches the outside, or one that is known to reach it. */
static int leads_out(const Case *c, const uint8_t *is_open, int x, int y)
{
    const LFVBlobsParams *par = c->params;
    const int own = region_of(c, &par->selection.roi, x, y);

    for (int k = 0; k < 9; k++) {
        const int i = x + k % 3 - 1, j = y + k / 3 - 1,
                  region = region_of(c, &par->selection.roi, i, j);

        if ((par->connectivity == 4 || k % 2) &&
            (!region || (par->arenas && region != own) || is_open[j * c->w + i]))
            return 1;
    }
    return 0;
}

void fill_holes(const Case *c, int *weights, const LFVImage *src)
{
    const LFVSelectionParams *par = c->params;
    const int n = c->w * c->h;
    uint8_t *is_open = must(calloc(n, 1));

    for (int has_grown = 1, way = 0; has_grown; way ^= 1) {
        has_grown = 0;
        for (int k = 0; k < n; k++) {
            const int i = way ? n - 1 - k : k;

            if (weights[i] < 0 && !is_open[i] && region_of(c, &par->roi, i % c->w, i / c->w))
                has_grown |= is_open[i] = leads_out(c, is_open, i % c->w, i / c->w);
        }
    }
    for (int i = 0; i < n; i++) {
        const int gray = gray_at(c, src, i % c->w, i / c->w),
                  intensity = par->invert ? lfv_max_value(&c->fmt) - gray : gray;

        if (weights[i] < 0 && !is_open[i] && region_of(c, &par->roi, i % c->w, i / c->w))
            weights[i] =
                par->weight == LFV_WEIGHT_INTENSITY ? intensity : par->weight == LFV_WEIGHT_BINARY;
    }
    free(is_open);
}

/* In 32nds of a pixel, from ever larger squares around it. */
static int distance_at(const Case *c, const int *weights, int x, int y)
{
    double least = INFINITY;

    for (int reach = 0; reach < least && reach < LFV_MAX(c->w, c->h); reach++)
        for (int j = LFV_MAX(y - reach, 0); j <= LFV_MIN(y + reach, c->h - 1); j++)
            for (int i = x - reach; i <= x + reach; i += abs(j - y) == reach ? 1 : 2 * reach)
                if (i >= 0 && i < c->w && weights[j * c->w + i] < 0)
                    least = fmin(least, hypot(i - x, j - y));
    return (int)fmin(round(32 * least), UINT16_MAX);
}

/* The pixel that lies k % 3 - 1 right of one and k / 3 - 1 below it, if they are connected; or -1.
 */
static int neighbour_of(const Case *c, const int *heights, int pixel, int k)
{
    const int x = pixel % c->w + k % 3 - 1, y = pixel / c->w + k / 3 - 1;

    if (x < 0 || y < 0 || x >= c->w || y >= c->h || !heights[pixel] || !heights[y * c->w + x])
        return -1;
    return ((const LFVBlobsParams *)c->params)->connectivity == 8 ||
                   heights[y * c->w + pixel % c->w] || heights[pixel / c->w * c->w + x]
               ? y * c->w + x
               : -1;
}

static int is_higher(const int *heights, int a, int b)
{
    return heights[a] > heights[b] || (heights[a] == heights[b] && a < b);
}

static int peak_of(const int *parents, int pixel)
{
    while (parents[pixel] != pixel)
        pixel = parents[pixel];
    return pixel;
}

/* Kruskal's method: it goes through all edges, from the highest down. */
void split_parts(const Case *c, int *parts, const int *weights)
{
    const int n = c->w * c->h;
    int *heights = must(calloc(n, sizeof(*heights))), count = 0;
    uint64_t *edges = must(calloc(4 * n, sizeof(*edges)));

    for (int i = 0; i < n; i++)
        heights[i] = distance_at(c, weights, i % c->w, i / c->w);
    for (int i = 0; i < n; i++) {
        parts[i] = i;
        for (int k = 0; k < 9; k++) {
            const int other = neighbour_of(c, heights, i, k);

            if (other >= 0 && is_higher(heights, other, parts[i]))
                parts[i] = other;
            if (other > i)
                edges[count++] = (uint64_t)(UINT16_MAX - LFV_MIN(heights[i], heights[other]))
                                     << 32 |
                                 (9 * i + k);
        }
    }
    qsort(edges, count, sizeof(*edges), lfv_ascending);
    for (int e = 0; e < count; e++) {
        const int number = (int)(uint32_t)edges[e], saddle = UINT16_MAX - (int)(edges[e] >> 32);
        const int a = peak_of(parts, number / 9),
                  b = peak_of(parts, neighbour_of(c, heights, number / 9, number % 9));

        if (LFV_MIN(heights[a], heights[b]) - saddle <
            32 * ((const LFVBlobsParams *)c->params)->split)
            parts[is_higher(heights, a, b) ? b : a] = is_higher(heights, a, b) ? a : b;
    }
    for (int i = 0; i < n; i++)
        parts[i] = peak_of(parts, i);
    free(heights);
    free(edges);
}
