/*
 * avgblur, convolution, gradient and unsharp, against sums over every tap.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/filter2d/filter2d.h"
#include "harness.h"

static double clip_level(const Case *c, double value)
{
    return fmin(fmax(trunc(value), 0), lfv_max_value(&c->fmt));
}

static void choose_avgblur(Case *c)
{
    LFVAvgBlurParams *par = c->params;
    const int largest = one_in(c, 2) ? 3 : one_in(c, 3) ? LFV_MAX_BOX_RADIUS : 40;

    par->radius = one_in(c, 20) ? LFV_MAX_BOX_RADIUS : pick(c, 1, largest);
    par->radius_v = one_in(c, 2) ? 0 : pick(c, 1, largest);
    par->planes = choose_planes(c);
    /* The largest windows need several blocks across, and sums of more than 32 bits. */
    if (one_in(c, 25)) {
        c->w = pick(c, 2000, 5000);
        c->h = pick(c, 60, 140);
        par->radius = par->radius_v = pick(c, 900, LFV_MAX_BOX_RADIUS);
    }
}

/* From a summed-area table of the picture with its border. */
static void expect_avgblur(Case *c, const Channel *ch, double *out, const void *arg)
{
    const LFVAvgBlurParams *par = c->params;
    const int w = 2 * LFV_MIN(par->radius, shortest_side(c, 0) / 2) + 1;
    const int h =
        2 * LFV_MIN(par->radius_v ? par->radius_v : par->radius, shortest_side(c, 1) / 2) + 1;
    const int pitch = ch->w + w;
    int64_t *table = must(calloc((size_t)pitch * (ch->h + h), sizeof(*table)));

    for (int y = 1; y < ch->h + h; y++) {
        for (int x = 1; x < pitch; x++) {
            int64_t *at = table + y * pitch + x;

            *at = at[-1] + at[-pitch] - at[-pitch - 1] +
                  (int)channel_at(ch, x - 1 - w / 2, y - 1 - h / 2, LFV_BORDER_REPLICATE);
        }
    }
    for (int i = 0; i < ch->w * ch->h; i++) {
        const int64_t *top = table + i / ch->w * pitch + i % ch->w, *bottom = top + h * pitch;

        out[i] = floor((double)(bottom[w] - bottom[0] - top[w] + top[0]) / (w * h));
    }
    free(table);
}

static int verify_avgblur(Case *c, const LFVTask *task, const LFVJob *job)
{
    return verify_channels(c, job->dst, job->src, ((const LFVAvgBlurParams *)c->params)->planes, 0,
                           expect_avgblur, NULL);
}

/* The taps are side by side, row by row. */
static double sum_around(const Channel *ch, int i, const double *taps, int side)
{
    double sum = 0;

    for (int k = 0; k < side * side; k++)
        sum += taps[k] * channel_at(ch, i % ch->w + k % side - side / 2,
                                    i / ch->w + k / side - side / 2, LFV_BORDER_MIRROR);
    return sum;
}

/* For each component, numbers[0] has 49 places for taps, and numbers[1] the side, or 0 for a copy.
 */
static void choose_convolution(Case *c)
{
    const int limit = INT32_MAX / ((1 << c->fmt.depth) - 1), largest_side = 2 * pick(c, 1, 3) + 1;
    const int largest = one_in(c, 2) ? 9 : one_in(c, 2) ? 200 : limit / 49;
    LFVConvolutionParams *par = c->params;

    for (int i = 0; i < 4; i++) {
        const int side = one_in(c, 4) ? 3 : largest_side, is_lone = one_in(c, 10);
        char *text = c->text[0] + 1000 * i;

        if (one_in(c, 5))
            continue;
        c->numbers[1][i] = side;
        par->matrix[i] = text;
        for (int k = 0; k < side * side; k++) {
            const int tap = is_lone ? (k == 1) * limit : pick(c, -largest / 2, largest);

            c->numbers[0][49 * i + k] = tap;
            text += snprintf(text, 16, "%d ", tap);
        }
        par->scale[i] = one_in(c, 2) ? 0 : lfv_random_real(&c->seed) / largest;
        par->bias[i] = one_in(c, 2) ? 0 : lfv_random_real(&c->seed) * lfv_max_value(&c->fmt) / 2;
    }
    shrink(c, 49);
}

static void expect_convolution(Case *c, const Channel *ch, double *out, const void *arg)
{
    const LFVConvolutionParams *par = c->params;
    const double *taps = &c->numbers[0][49 * ch->component];
    const int side = (int)c->numbers[1][ch->component];
    float scale = (float)par->scale[ch->component];
    double total = 0;

    for (int k = 0; k < side * side; k++)
        total += taps[k];
    if (scale == 0)
        scale = total ? 1 / (float)total : 1;
    for (int i = 0; i < ch->w * ch->h; i++)
        out[i] = clip_level(c, (float)sum_around(ch, i, taps, side) * scale +
                                   (float)par->bias[ch->component] + 0.5f);
}

static int verify_convolution(Case *c, const LFVTask *task, const LFVJob *job)
{
    int planes = 0;

    for (int i = 0; i < 4; i++)
        planes |= (c->numbers[1][i] > 0) << i;
    return verify_channels(c, job->dst, job->src, planes, 0, expect_convolution, NULL);
}

static void choose_gradient(Case *c)
{
    LFVGradientParams *par = c->params;

    par->taps = pick(c, LFV_GRADIENT_SOBEL, LFV_GRADIENT_SCHARR);
    par->planes = choose_planes(c);
    if (one_in(c, 2))
        par->scale = one_in(c, 10) ? 65535 : lfv_random_real(&c->seed);
    if (one_in(c, 2))
        par->delta = (lfv_random_real(&c->seed) - 0.5) * lfv_max_value(&c->fmt);
}

static void expect_gradient(Case *c, const Channel *ch, double *out, const void *arg)
{
    const LFVGradientParams *par = c->params;
    const double side = par->taps == LFV_GRADIENT_SCHARR ? 47 / 256.0 : 1;
    const double middle = par->taps == LFV_GRADIENT_SCHARR  ? 162 / 256.0
                          : par->taps == LFV_GRADIENT_SOBEL ? 2
                                                            : 1;
    const double across[] = { -side, 0, side, -middle, 0, middle, -side, 0, side };
    const double down[] = { -side, -middle, -side, 0, 0, 0, side, middle, side };

    for (int i = 0; i < ch->w * ch->h; i++) {
        const float dx = (float)sum_around(ch, i, across, 3),
                    dy = (float)sum_around(ch, i, down, 3);

        out[i] = clip_level(c, sqrtf(dx * dx + dy * dy) * (float)par->scale + (float)par->delta);
    }
}

static int verify_gradient(Case *c, const LFVTask *task, const LFVJob *job)
{
    return verify_channels(c, job->dst, job->src, ((const LFVGradientParams *)c->params)->planes, 0,
                           expect_gradient, NULL);
}

static void choose_unsharp(Case *c)
{
    LFVUnsharpParams *par = c->params;
    const int largest = one_in(c, 2) ? LFV_MAX_BINOMIAL_RADIUS : pick(c, 1, 3);

    for (int i = 0; i < 3; i++) {
        par->w[i] = 2 * pick(c, 1, one_in(c, 3) ? 1 : largest) + 1;
        par->h[i] = one_in(c, 2) ? par->w[i] : 2 * pick(c, 1, largest) + 1;
        par->amount[i] = one_in(c, 5) ? 0 : pick(c, -20, 50) / 10.0;
    }
    shrink(c, 4 * largest * largest);
}

static int unsharp_group(const Case *c, int component)
{
    return component == LFV_A ? 2 : component != LFV_Y && !c->fmt.rgb;
}

static void pascal_row(uint64_t *taps, int count)
{
    for (int n = 0; n < count; n++) {
        taps[n] = 1;
        for (int k = n - 1; k > 0; k--)
            taps[k] += taps[k - 1];
    }
}

static void expect_unsharp(Case *c, const Channel *ch, double *out, const void *arg)
{
    const LFVUnsharpParams *par = c->params;
    const int group = unsharp_group(c, ch->component), w = par->w[group], h = par->h[group];
    const double amount = trunc((float)par->amount[group] * 65536.0) / 65536;
    const uint64_t total = UINT64_C(1) << (w + h - 2);
    uint64_t across[23] = { 0 }, down[23] = { 0 };

    pascal_row(across, w);
    pascal_row(down, h);
    for (int i = 0; i < ch->w * ch->h; i++) {
        uint64_t blurred = total / 2;

        for (int k = 0; k < w * h; k++)
            blurred += across[k % w] * down[k / w] *
                       (int)channel_at(ch, i % ch->w + k % w - w / 2, i / ch->w + k / w - h / 2,
                                       LFV_BORDER_REPLICATE);
        blurred /= total;
        out[i] = clip_level(c, floor(ch->in[i] + (ch->in[i] - (double)blurred) * amount));
    }
}

static int verify_unsharp(Case *c, const LFVTask *task, const LFVJob *job)
{
    const LFVUnsharpParams *par = c->params;
    int planes = 0;

    for (int i = 0; i < 4; i++)
        planes |= (par->amount[unsharp_group(c, i)] != 0) << i;
    return verify_channels(c, job->dst, job->src, planes, 0, expect_unsharp, NULL);
}

const Suite suite_avgblur = {
    .choose = choose_avgblur,
    .verify = verify_avgblur,
    .examples = { "avgblur%" },
};

const Suite suite_convolution = {
    .choose = choose_convolution,
    .verify = verify_convolution,
    .examples = { "convolution%=1 2 1 2 4 2 1 2 1" },
};

const Suite suite_gradient = {
    .choose = choose_gradient,
    .verify = verify_gradient,
    .examples = { "sobel%", "prewitt%", "scharr%" },
};

const Suite suite_unsharp = {
    .choose = choose_unsharp,
    .verify = verify_unsharp,
    .examples = { "unsharp%=9:9:1:3:3:1" },
};
