/*
 * The central moments are exact integers, so neither the order of the runs nor their origin can
 * show.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/base/exact.h"
#include "skew.h"

__extension__ typedef __int128 SignedWide;

/* Sets the sums of 1, x, x^2 and x^3 for x from 0 to below n. */
static void sum_powers(int64_t *sums, int64_t n)
{
    sums[0] = n;
    sums[1] = n * (n - 1) / 2;
    sums[2] = sums[1] * (2 * n - 1) / 3;
    sums[3] = sums[1] * sums[1];
}

void lfv_third_moments_add(LFVThirdMoments *moments, int x0, int x1, int y)
{
    int64_t before[4], to_end[4];

    sum_powers(before, x0);
    sum_powers(to_end, x1);
    for (int i = 0; i < 4; i++) {
        uint64_t term = to_end[i] - before[i];

        for (int j = 0; i + j < 4; j++, term *= y)
            moments->sums[i][j] += term;
    }
}

/* The sum of the product of so many x and so many y. */
#define SUM(xs, count) moments->sums[xs][(count) - (xs)]

/* The covariance of two coordinates, times the area squared. Each is 1 for x, and 0 for y. */
static double second_central(const LFVThirdMoments *moments, int a, int b)
{
    return (double)(SignedWide)(SUM(0, 0) * SUM(a + b, 2) - SUM(a, 1) * SUM(b, 1));
}

/* The same of three, times the area cubed. A term may wrap round, but their sum fits. */
static double third_central(const LFVThirdMoments *moments, int a, int b, int c)
{
    const LFVWide area = SUM(0, 0), mixed = SUM(a, 1) * SUM(b + c, 2) + SUM(b, 1) * SUM(a + c, 2) +
                                            SUM(c, 1) * SUM(a + b, 2);

    return (double)(SignedWide)(area * (area * SUM(a + b + c, 3) - mixed) +
                                2 * SUM(a, 1) * SUM(b, 1) * SUM(c, 1));
}

double lfv_skew(const LFVThirdMoments *moments, double angle)
{
    double x, y, second, third;

    lfv_unit_vector(angle / 360, &x, &y);
    second = x * x * second_central(moments, 1, 1) + 2 * x * y * second_central(moments, 1, 0) +
             y * y * second_central(moments, 0, 0);
    third =
        x * x * (x * third_central(moments, 1, 1, 1) + 3 * y * third_central(moments, 1, 1, 0)) +
        y * y * (y * third_central(moments, 0, 0, 0) + 3 * x * third_central(moments, 1, 0, 0));
    /* A whole number is at least 1, so anything far less has only been rounded. */
    return second > 1e-6 ? third / (second * sqrt(second)) : 0;
}
