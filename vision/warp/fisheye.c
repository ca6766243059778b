/*
 * The table of a fisheye lens's gains.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/base/exact.h"
#include "vision/base/task.h"
#include "fisheye.h"

static double gain_at(const double *k, double s)
{
    const double radius = sqrt(s - 1), angle = lfv_atan2_degrees(radius, 1) * (M_PI / 180);
    const double a2 = angle * angle;

    if (radius == 0)
        return 1;
    return angle / radius * ((((k[3] * a2 + k[2]) * a2 + k[1]) * a2 + k[0]) * a2 + 1);
}

/* The cubic through the gains at four evenly spaced points, by Newton's forward differences. */
static void fit_interval(double *terms, const double *k, double start, double end)
{
    const double step = (end - start) / 3;
    double d[4];

    for (int i = 0; i < 4; i++)
        d[i] = gain_at(k, start + i * step);
    for (int order = 1; order < 4; order++)
        for (int i = 3; i >= order; i--)
            d[i] -= d[i - 1];
    terms[0] = d[0];
    terms[1] = (d[1] - d[2] / 2 + d[3] / 3) / step;
    terms[2] = (d[2] - d[3]) / 2 / (step * step);
    terms[3] = d[3] / 6 / (step * step * step);
}

const double *lfv_fisheye_table(LFVTask *task, const double *k)
{
    double *gains = lfv_task_alloc(task, 1, LFV_FISHEYE_BYTES);

    for (size_t i = 0; gains && i < LFV_FISHEYE_INTERVALS; i++)
        fit_interval(gains + LFV_FISHEYE_TERMS * i, k, lfv_fisheye_start(i),
                     lfv_fisheye_start(i + 1));
    return gains;
}
