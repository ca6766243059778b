/*
 * Plans the measurement of the noise, and makes it in C.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/base/gray.h"
#include "vision/threshold/noise.h"
#include "spots.h"

/*
 * Each measure's quantile in white noise whose deviation is 1: in the pixels for grain, and in the
 * blurred picture for the others. The 6 is the root of the sum of the squares of the taps, and the
 * other two follow from nine independent Gaussian numbers.
 */
#define GRAIN_QUANTILE (6 / LFV_SIGMAS_IN_MAD)
#define PIT_QUANTILE   1.411
#define DIP_QUANTILE   0.239
/* A codec leaves noise in some blocks and none in others, so pits may say so much more than dips.
 */
#define PITS_OVER_DIPS 2.5

/* What white noise whose deviation is 1 leaves in the blurred picture, and in the band-pass. */
static void respond_to_noise(double *blurred, double *bandpass, const LFVSpotMethod *m)
{
    const double pixels = (2 * m->radius + 1) * (2 * m->radius + 1);
    double squares = 0, in_square = 0;

    for (int i = -m->blur_radius; i <= m->blur_radius; i++) {
        const double tap = ldexp(m->tap[i < 0 ? -i : i], -LFV_TAP_BITS);

        squares += tap * tap;
        in_square += i >= -m->radius && i <= m->radius ? tap : 0;
    }
    *blurred = squares;
    *bandpass = sqrt(squares * squares + (1 - 2 * in_square * in_square) / pixels);
}

static uint32_t fixed_gain(double gain)
{
    return (uint32_t)lrint(ldexp(gain, LFV_NOISE_FRACTION_BITS));
}

/* The pixels around a pit lie so far from it that the blur hardly joins their noise. */
static LFVNoiseMethod plan_measures(const LFVSpotMethod *m, double snr)
{
    LFVNoiseMethod noise = { LFV_MAX(3 * LFV_MAX(m->blur_radius, m->radius) / 4, 3) };
    double blurred, bandpass;

    respond_to_noise(&blurred, &bandpass, m);
    noise.gains[LFV_NOISE_GRAIN] =
        fixed_gain(snr * bandpass * (1 << LFV_WEIGHT_BITS) / GRAIN_QUANTILE);
    noise.gains[LFV_NOISE_PITS] = fixed_gain(snr * bandpass / blurred / PIT_QUANTILE);
    noise.gains[LFV_NOISE_DIPS] =
        fixed_gain(snr * bandpass / blurred * PITS_OVER_DIPS / DIP_QUANTILE);
    return noise;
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
    int64_t area = 0;

    for (int i = 0; i < roi->first_run[task->in->h]; i++)
        area += roi->runs[i].x1 - roi->runs[i].x0;
    plan->noise = plan_measures(&plan->method, snr);
    plan->nb_samples = (int)LFV_MIN(area, LFV_NOISE_SAMPLES);
    if ((plan->samples = lfv_task_alloc(task, LFV_NOISE_SAMPLES, sizeof(*plan->samples))))
        choose_samples(plan, area);
}

static int grain_bin_at(const LFVTask *task, const LFVImage *src, uint32_t sample)
{
    const int x = (int)(sample & 0xFFFF), w = task->in->w, left = lfv_grain_place(x, 0, w);
    int levels[9];

    for (int row = 0; row < 3; row++) {
        uint32_t gray[2 * LFV_GRAIN_SPACING + 1];

        lfv_read_gray(&task->in->fmt, gray, src, left,
                      lfv_grain_place((int)(sample >> 16), row, task->in->h),
                      lfv_grain_place(x, 2, w) - left + 1);
        for (int column = 0; column < 3; column++)
            levels[3 * row + column] = (int)gray[lfv_grain_place(x, column, w) - left];
    }
    return lfv_grain_bin(levels);
}

static int depth_bin_at(const LFVSpotsPlan *plan, uint32_t sample, int measure)
{
    const LFVSpotMethod *m = &plan->method;
    const int x = (int)(sample & 0xFFFF) - m->x, y = (int)(sample >> 16) - m->y;
    const int spacing = plan->noise.spacing;
    int blurred[9];

    if (!lfv_may_be_pit(m, x, y, spacing))
        return -1;
    for (int i = 0; i < 9; i++)
        blurred[i] =
            (int)plan->blurred[(y + (i / 3 - 1) * spacing) * m->w + x + (i % 3 - 1) * spacing];
    return lfv_depth_bin(blurred, measure);
}

static uint32_t peak_by(const LFVTask *task, const LFVImage *src, int measure)
{
    const LFVSpotsPlan *plan = task->plan;
    uint32_t bins[LFV_NOISE_BINS] = { 0 }, total = 0, before = 0, rank;
    int bin;

    for (int i = 0; i < plan->nb_samples; i++) {
        bin = measure == LFV_NOISE_GRAIN ? grain_bin_at(task, src, plan->samples[i])
                                         : depth_bin_at(plan, plan->samples[i], measure);
        if (bin >= 0) {
            bins[bin]++;
            total++;
        }
    }
    rank = lfv_noise_rank(measure, total);
    for (bin = 0; 16 * (before + bins[bin]) < rank; bin++)
        before += bins[bin];
    return lfv_noise_peak(bin, before, bins[bin], rank, plan->noise.gains[measure]);
}

uint32_t lfv_spot_noise_measure(const LFVTask *task, const LFVImage *src)
{
    return lfv_noise_min_peak(peak_by(task, src, LFV_NOISE_GRAIN),
                              peak_by(task, src, LFV_NOISE_PITS),
                              peak_by(task, src, LFV_NOISE_DIPS));
}
