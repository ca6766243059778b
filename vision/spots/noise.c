/*
 * Plans the measurement of the noise, and makes it in C.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/base/gray.h"
#include "vision/threshold/noise.h"
#include "noise.h"
#include "spots.h"

/* The root of the sum of the squares of the taps of lfv_noise_bin(). */
#define RESPONSE_TO_NOISE 6

/* The same of the band-pass's taps, which are a Gaussian's less a square's. */
static double bandpass_response_to_noise(const LFVSpotMethod *m)
{
    const double pixels = (2 * m->radius + 1) * (2 * m->radius + 1);
    double squares = 0, in_square = 0;

    for (int i = -m->blur_radius; i <= m->blur_radius; i++) {
        const double tap = ldexp(m->tap[i < 0 ? -i : i], -LFV_TAP_BITS);

        squares += tap * tap;
        in_square += i >= -m->radius && i <= m->radius ? tap : 0;
    }
    return sqrt(squares * squares + (1 - 2 * in_square * in_square) / pixels);
}

/* One pixel from each of so many equal stretches, at a place that follows no pattern of rows. */
static void choose_samples(LFVSpotsPlan *plan, int64_t area)
{
    const LFVRun *run = plan->sel.roi.runs;
    int64_t before = 0;

    for (int i = 0; i < plan->nb_samples; i++) {
        const int64_t first = area * i / plan->nb_samples, end = area * (i + 1) / plan->nb_samples;
        const int64_t pixel = first + ((end - first) * (uint32_t)(i * 0x9E3779B9u) >> 32);

        for (; pixel >= before + run->x1 - run->x0; run++)
            before += run->x1 - run->x0;
        plan->samples[i] = (uint32_t)run->y << 16 | (uint32_t)(run->x0 + pixel - before);
    }
}

void lfv_spot_noise_plan(LFVTask *task, double snr)
{
    LFVSpotsPlan *plan = task->plan;
    const LFVRoi *roi = &plan->sel.roi;
    const double gain =
        snr * bandpass_response_to_noise(&plan->method) * LFV_SIGMAS_IN_MAD / RESPONSE_TO_NOISE;
    int64_t area = 0;

    for (int i = 0; i < roi->first_run[task->in->h]; i++)
        area += roi->runs[i].x1 - roi->runs[i].x0;
    plan->noise_gain = (uint32_t)lrint(ldexp(gain, LFV_WEIGHT_BITS + LFV_NOISE_FRACTION_BITS));
    plan->nb_samples = (int)LFV_MIN(area, LFV_NOISE_SAMPLES);
    if ((plan->samples = lfv_task_alloc(task, LFV_NOISE_SAMPLES, sizeof(*plan->samples))))
        choose_samples(plan, area);
}

static int bin_at(const LFVTask *task, const LFVImage *src, uint32_t sample)
{
    const int x = (int)(sample & 0xFFFF), w = task->in->w, left = lfv_noise_place(x, 0, w);
    int levels[9];

    for (int row = 0; row < 3; row++) {
        uint32_t gray[2 * LFV_NOISE_SPACING + 1];

        lfv_read_gray(&task->in->fmt, gray, src, left,
                      lfv_noise_place((int)(sample >> 16), row, task->in->h),
                      lfv_noise_place(x, 2, w) - left + 1);
        for (int column = 0; column < 3; column++)
            levels[3 * row + column] = (int)gray[lfv_noise_place(x, column, w) - left];
    }
    return lfv_noise_bin(levels);
}

uint32_t lfv_spot_noise_measure(const LFVTask *task, const LFVImage *src)
{
    const LFVSpotsPlan *plan = task->plan;
    int bins[LFV_NOISE_BINS] = { 0 }, total = 0, median = 0, before = 0;

    for (int i = 0; i < plan->nb_samples; i++) {
        const int bin = bin_at(task, src, plan->samples[i]);

        if (bin >= 0) {
            bins[bin]++;
            total++;
        }
    }
    while (2 * (before + bins[median]) < total)
        before += bins[median++];
    return lfv_noise_min_peak(median, before, bins[median], total, plan->noise_gain);
}
