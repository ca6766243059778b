/*
 * gaussian, scalespace and separable against sums in float64.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/convolve/convolve.h"
#include "harness.h"

typedef struct Taps {
    const double *tap;
    int count, anchor;
} Taps;

static void convolve(const Channel *ch, double *out, Taps row, Taps column, int border)
{
    double *mid = must(calloc(ch->w * (ch->h + 1), sizeof(*mid)));

    /* The last row of mid is a row of constant border. */
    for (int y = 0; y <= ch->h; y++) {
        for (int x = 0; x < ch->w; x++) {
            for (int k = 0; k < row.count; k++) {
                int from = walk_inside(x + k - row.anchor, ch->w, border);

                mid[y * ch->w + x] +=
                    row.tap[k] * (from < 0 || y == ch->h ? ch->black : ch->in[y * ch->w + from]);
            }
        }
    }
    for (int i = 0; i < ch->w * ch->h; i++) {
        out[i] = 0;
        for (int k = 0; k < column.count; k++) {
            int from = walk_inside(i / ch->w + k - column.anchor, ch->h, border);

            out[i] += column.tap[k] * mid[(from < 0 ? ch->h : from) * ch->w + i % ch->w];
        }
    }
    free(mid);
}

static Taps bell(double *tap, double sigma, int size, int log2)
{
    int radius =
        sigma == 0 ? 0 : (int)ceil((size ? (size - 1) / 2.0 : ceil(3 * sigma)) / (1 << log2));
    double sum = 0;

    sigma /= 1 << log2;
    for (int i = -radius; i <= radius; i++)
        sum += tap[i + radius] = i ? exp(-0.5 * i * i / (sigma * sigma)) : 1;
    for (int i = 0; i <= 2 * radius; i++)
        tap[i] /= sum;
    return (Taps){ tap, 2 * radius + 1, radius };
}

static void expect_gaussian(Case *c, const Channel *ch, double *out, const void *arg)
{
    const LFVGaussianParams *par = arg;
    const LFVLayout *layout = &c->fmt.plane[ch->plane];
    double row[LFV_MAX_TAPS] = { 0 }, column[LFV_MAX_TAPS] = { 0 };

    convolve(ch, out, bell(row, par->sigma, par->size, layout->log2_w),
             bell(column, par->sigma_v < 0 ? par->sigma : par->sigma_v,
                  par->size_v < 0 ? par->size : par->size_v, layout->log2_h),
             par->border);
}

static double random_sigma(Case *c)
{
    static const double limits[] = { 0, 0.4, 2.6, 2.6, 2.6, 8, 8, 14, 60 };

    return one_in(c, 40) ? 256
                         : lfv_random_real(&c->seed) * limits[pick(c, 0, LFV_COUNT(limits) - 1)];
}

static void choose_gaussian(Case *c)
{
    LFVGaussianParams *par = c->params;

    par->sigma = random_sigma(c);
    par->sigma_v = one_in(c, 4) ? random_sigma(c) : -1;
    par->size = one_in(c, 5) ? 2 * pick(c, 0, one_in(c, 8) ? 768 : 20) + 1 : 0;
    par->size_v = one_in(c, 8) ? 2 * pick(c, 0, 20) + 1 : -1;
    par->border = pick(c, 0, LFV_BORDER_ZERO);
    par->planes = choose_planes(c);
    shrink(c, 6 * fmax(par->sigma, par->sigma_v) + par->size + 8);
}

static double blur_tolerance(const Case *c)
{
    if (lfv_is_float(&c->fmt))
        return 1e-5;
    return c->fmt.depth <= 10 ? 0.6 : 1;
}

static int verify_gaussian(Case *c, const LFVTask *task, const LFVJob *job)
{
    const LFVGaussianParams *par = c->params;
    int stays_flat =
        c->content == CONTENT_FLAT && par->border != LFV_BORDER_ZERO && !lfv_is_float(&c->fmt);

    return verify_channels(c, job->dst, job->src, par->planes,
                           stays_flat ? 1e-6 : blur_tolerance(c), expect_gaussian, par);
}

static const char *write_list(Case *c, int which)
{
    int length = 0;

    for (int i = 0; i < c->counts[which]; i++)
        length += snprintf(c->text[which] + length, 40, "%.17g%s", c->numbers[which][i],
                           one_in(c, 2) ? "|" : " ");
    return c->text[which];
}

static void choose_scalespace(Case *c)
{
    LFVScalespaceParams *par = c->params;

    par->mode = pick(c, 0, 1);
    c->counts[0] = c->counts[1] = pick(c, 1 + par->mode, 8);
    for (int i = 0; i < c->counts[0]; i++) {
        c->numbers[0][i] = lfv_random_real(&c->seed) * (one_in(c, 6) ? 16 : 4);
        c->numbers[1][i] = one_in(c, 8) ? 2 * pick(c, 0, 9) + 1 : 0;
    }
    par->sigmas = write_list(c, 0);
    par->sizes = write_list(c, 1);
    par->border = pick(c, 0, LFV_BORDER_ZERO);
    par->planes = choose_planes(c);
    shrink(c, 200);
}

/* The outputs are defined by those of gaussian, which has its own reference. */
typedef struct Scales {
    const LFVImage *plus, *minus;
} Scales;

static void expect_scales(Case *c, const Channel *ch, double *out, const void *arg)
{
    const Scales *s = arg;

    for (int i = 0; i < ch->w * ch->h; i++) {
        out[i] = level_at(&c->fmt, s->plus, ch->plane, ch->channel, i % ch->w, i / ch->w);
        if (s->minus)
            out[i] += pow(2, c->fmt.depth - 1) -
                      level_at(&c->fmt, s->minus, ch->plane, ch->channel, i % ch->w, i / ch->w);
        out[i] = fmin(fmax(out[i], 0), lfv_max_value(&c->fmt));
    }
}

static int verify_scalespace(Case *c, const LFVTask *task, const LFVJob *job)
{
    const LFVScalespaceParams *par = c->params;
    Picture blurred[LFV_MAX_OUTPUTS] = { 0 };
    int count = c->counts[0], failed = 0;

    EXPECT(task->nb_outputs == count - par->mode, "%d outputs", task->nb_outputs);
    for (int i = 0; i < count; i++) {
        LFVGaussianParams one = {
            c->numbers[0][i], -1, (int)c->numbers[1][i], -1, par->border, 15
        };
        LFVTask *gaussian;
        LFVError err;

        picture_alloc(c, &blurred[i], task->in, 0, 0);
        lfv_task_create(&gaussian, &lfv_op_gaussian, &one, &(LFVSetup){ .in = { task->in[0] } },
                        &err);
        lfv_task_run(must(gaussian),
                     &(LFVJob){ .src = { job->src[0] }, .dst = { blurred[i].image } });
        lfv_task_free(&gaussian);
    }
    for (int i = 0; i < task->nb_outputs; i++) {
        int falls = par->mode && c->numbers[0][i] > c->numbers[0][i + 1];
        Scales s = { &blurred[i + falls].image, par->mode ? &blurred[i + !falls].image : NULL };

        failed |= verify_channels(c, &job->dst[i], job->src, par->planes, 0, expect_scales, &s);
    }
    for (int i = 0; i < count; i++)
        free(blurred[i].memory);
    return failed;
}

static double gain_of(const Case *c, int which)
{
    double gain = 0;

    for (int i = 0; i < c->counts[which]; i++)
        gain += fabs(c->numbers[which][i]);
    return gain;
}

static void choose_separable(Case *c)
{
    LFVSeparableParams *par = c->params;
    int whole = one_in(c, 3), average = !whole && one_in(c, 3);
    const int most = one_in(c, 2) ? 9 : 4;
    double gain, limit;

    for (int which = 0; which < 2; which++) {
        c->counts[which] = pick(c, 1, !whole && one_in(c, 5) ? 255 : most);
        for (int i = 0; i < c->counts[which]; i++)
            c->numbers[which][i] =
                whole ? pick(c, -3, 4) : lfv_random_real(&c->seed) - (average ? 0 : 0.4);
    }
    gain = gain_of(c, 0) * gain_of(c, 1);
    limit = lfv_is_float(&c->fmt) ? 64 : pow(2, 28 - c->fmt.depth) / (c->counts[0] + c->counts[1]);
    par->row = write_list(c, 0);
    par->column = write_list(c, 1);
    par->anchor_x = pick(c, -1, c->counts[0] - 1);
    par->anchor_y = pick(c, -1, c->counts[1] - 1);
    if (whole)
        par->scale = lfv_is_float(&c->fmt) && gain > 32 ? 1 / gain : pick(c, -1, 2);
    else
        par->scale = (average ? 1 : one_in(c, 3) ? 0.999 * limit : -2) / gain;
    par->bias = average ? 0 : pick(c, 0, lfv_max_value(&c->fmt)) + (whole ? 0 : 0.3);
    par->border = pick(c, 0, LFV_BORDER_ZERO);
    par->planes = choose_planes(c);
    shrink(c, c->counts[0] + c->counts[1]);
}

static void expect_separable(Case *c, const Channel *ch, double *out, const void *arg)
{
    const LFVSeparableParams *par = arg;
    Taps row = { c->numbers[0], c->counts[0],
                 par->anchor_x < 0 ? c->counts[0] / 2 : par->anchor_x };
    Taps column = { c->numbers[1], c->counts[1],
                    par->anchor_y < 0 ? c->counts[1] / 2 : par->anchor_y };

    convolve(ch, out, row, column, par->border);
    for (int i = 0; i < ch->w * ch->h; i++) {
        out[i] = out[i] * par->scale + par->bias;
        if (!lfv_is_float(&c->fmt))
            out[i] = fmin(fmax(out[i], 0), lfv_max_value(&c->fmt));
    }
}

static int verify_separable(Case *c, const LFVTask *task, const LFVJob *job)
{
    const LFVSeparableParams *par = c->params;
    int whole = c->numbers[0][0] == floor(c->numbers[0][0]);

    return verify_channels(c, job->dst, job->src, par->planes,
                           lfv_is_float(&c->fmt) ? 1e-5 : !whole, expect_separable, par);
}

const Suite suite_gaussian = {
    .choose = choose_gaussian,
    .verify = verify_gaussian,
    .examples = { "gaussian%=1.5" },
    .hungriest = &(LFVGaussianParams){ .sigma = 256, .sigma_v = -1, .size_v = -1, .planes = 15 },
};

const Suite suite_scalespace = {
    .choose = choose_scalespace,
    .verify = verify_scalespace,
    .examples = { "scalespace%=1", "scalespace%=1|20:mode=dog" },
    .hungriest = &(LFVScalespaceParams){ .sigmas = "255 256", .mode = LFV_SCALE_DOG, .planes = 15 },
};

#define TIMES_15(text) text text text text text text text text text text text text text text text

const Suite suite_separable = {
    .choose = choose_separable,
    .verify = verify_separable,
    .examples = { "separable%=-1|3|-1" },
    .hungriest =
        &(LFVSeparableParams){ "1", TIMES_15(TIMES_15("-1 ") "-1 -1 "), .scale = 1, .planes = 15 },
};
