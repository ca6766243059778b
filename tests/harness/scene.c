/*
 * A smooth texture that is known at every place, for the suites that measure how pictures move.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "harness.h"

static double knot(int i, int j, int octave)
{
    uint64_t place = (uint64_t)((i * 7919LL + j) * 3 + octave);

    return lfv_random_real(&place);
}

/* Of the cubic B-spline, at a distance of up to 2. */
static double spline(double distance)
{
    const double d = fabs(distance);

    return d < 1 ? 2.0 / 3 - d * d + d * d * d / 2 : (2 - d) * (2 - d) * (2 - d) / 6;
}

static double octave_at(double x, double y, int octave)
{
    const int left = (int)floor(x) - 1, top = (int)floor(y) - 1;
    double sum = 0;

    for (int j = top; j < top + 4; j++)
        for (int i = left; i < left + 4; i++)
            sum += spline(x - i) * spline(y - j) * knot(i, j, octave);
    return sum;
}

double scene_at(double x, double y)
{
    return 0.7 * octave_at(x / 2.1, y / 2.1, 0) + 0.3 * octave_at(x / 9.7, y / 9.7, 1);
}

double moved_scene_at(const Case *c, int x, int y)
{
    const double(*m)[3] = c->moved, u = x - m[0][2], v = y - m[1][2];
    const double determinant = m[0][0] * m[1][1] - m[0][1] * m[1][0];

    return scene_at((m[1][1] * u - m[0][1] * v) / determinant,
                    (m[0][0] * v - m[1][0] * u) / determinant);
}

double *gray_values(const Case *c, const LFVImage *image)
{
    double *values = must(malloc(sizeof(*values) * c->w * c->h));

    for (int i = 0; i < c->w * c->h; i++)
        values[i] = gray_at(c, image, i % c->w, i / c->w);
    return values;
}

double score_at(const Case *c, const double *picture, int x, int y, const double *pattern,
                int pitch, int w, int h)
{
    double mean[2] = { 0 }, sums[3] = { 0 };

    for (int pass = 0; pass < 2; pass++) {
        for (int j = 0; j < h; j++) {
            const double *row = picture + LFV_CLIP(y + j, 0, c->h - 1) * c->w;

            for (int i = 0; i < w; i++) {
                const double a = row[LFV_CLIP(x + i, 0, c->w - 1)], b = pattern[j * pitch + i];
                const double da = a - mean[0] / (w * h), db = b - mean[1] / (w * h);

                if (!pass) {
                    mean[0] += a;
                    mean[1] += b;
                } else {
                    sums[0] += da * db;
                    sums[1] += da * da;
                    sums[2] += db * db;
                }
            }
        }
    }
    return sums[1] > 0 && sums[2] > 0 ? sums[0] / sqrt(sums[1] * sums[2]) : 0;
}
