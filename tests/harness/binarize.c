/*
 * binarize against its definition.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/binarize/binarize.h"
#include "vision/convert/convert.h"
#include "harness.h"

/* Eighths, which doubles hold exactly. They follow the threshold in numbers[0]. */
static const char *choose_bounds(Case *c, int which)
{
    double *bounds = &c->numbers[0][2 + 2 * which];
    char *text = c->text[0] + 100 * (which + 1);
    const int is_given = one_in(c, 2);

    bounds[0] = !is_given ? 0 : which ? pick(c, 0, 5) / 8.0 : 7.5 * pick(c, -48, 48);
    bounds[1] = !is_given ? 360 : which ? pick(c, 5, 8) / 8.0 : 7.5 * pick(c, -48, 48);
    snprintf(text, 100, "%g|%g", bounds[0], bounds[1]);
    return is_given ? text : NULL;
}

static void choose_color(Case *c)
{
    LFVBinarizeParams *par = c->params;
    const int has_alpha = !!lfv_channels(&c->fmt, c->fmt.nb_planes - 1, 1 << LFV_A);

    c->color = (LFVColor){ pick(c, 1, 2), pick(c, 0, 2), pick(c, 0, 6) };
    par->component = one_in(c, 3) ? LFV_COMPARE_GRAY : pick(c, 1, LFV_COMPARE_B + has_alpha);
    par->hue = choose_bounds(c, 0);
    par->saturation = choose_bounds(c, 1);
    par->value = choose_bounds(c, 2);
    if (one_in(c, 2))
        par->threshold = NULL;
    shrink(c, 50);
}

static void choose_binarize(Case *c)
{
    LFVBinarizeParams *par = c->params;

    par->threshold = choose_level(c, 0);
    par->upper = one_in(c, 3) ? choose_level(c, 1) : NULL;
    par->snr = pick(c, 0, 12) / 10.0;
    par->invert = pick(c, 0, 1);
    par->window = one_in(c, 3) ? 2 * pick(c, 0, one_in(c, 8) ? 511 : 8) + 1 : 0;
    par->offset = one_in(c, 2) ? pick(c, -40, 40) / 4.0 : 0;
    shrink(c, 0.5 * par->window * par->window);
    if (one_in(c, 3))
        choose_color(c);
}

static double window_sum(const Case *c, const double *gray, int x, int y)
{
    const LFVBinarizeParams *par = c->params;
    int n = par->window, columns[LFV_MAX_WINDOW];
    double sum = 0;

    for (int i = 0; i < n; i++)
        columns[i] = walk_inside(x + i - n / 2, c->w, LFV_BORDER_MIRROR);
    for (int j = 0; j < n; j++) {
        const double *row = gray + c->w * walk_inside(y + j - n / 2, c->h, LFV_BORDER_MIRROR);

        for (int i = 0; i < n; i++)
            sum += row[columns[i]];
    }
    return sum;
}

/* Four whole planes, from convert, which has a reference of its own. The caller frees data[0]. */
static LFVImage convert_to_planes(const Case *c, const LFVImage *src, int rgb)
{
    const LFVFormat fmt = lfv_planar_format(c->fmt.depth, rgb, 4);
    const LFVConvertParams par = { &fmt, LFV_MATRIX_UNSPECIFIED, c->fmt.rgb ? LFV_RANGE_FULL : 0 };
    const LFVSetup setup = setup_of(c);
    LFVJob job = { .src = { *src } };
    LFVTask *task = NULL;
    LFVError err;

    lfv_image_layout(job.dst, &fmt, c->w, c->h,
                     must(malloc(lfv_image_layout(job.dst, &fmt, c->w, c->h, NULL))));
    lfv_task_create(&task, &lfv_op_convert, &par, &setup, &err);
    lfv_task_run(must(task), &job);
    lfv_task_free(&task);
    return job.dst[0];
}

static int is_within(const double *bounds, double r, double g, double b, double white)
{
    const double most = fmax(r, fmax(g, b)), range = most - fmin(r, fmin(g, b));
    const double sector = most == r ? g - b : most == g ? b - r + 2 * range : r - g + 4 * range;
    const double hue = range ? 60 * sector / range : 0, saturation = most ? range / most : 0;
    double last = bounds[1];
    int has_hue = 0;

    while (last < bounds[0])
        last += 360;
    for (int turns = -2; turns <= 2; turns++)
        has_hue |= hue + 360 * turns >= bounds[0] && hue + 360 * turns <= last;
    return has_hue && saturation >= bounds[2] && saturation <= bounds[3] &&
           most / white >= bounds[4] && most / white <= bounds[5];
}

static void apply_hsv(const Case *c, const LFVImage *src, double *want)
{
    const LFVFormat fmt = lfv_planar_format(c->fmt.depth, 1, 4);
    const LFVImage rgb = convert_to_planes(c, src, 1);

    for (int y = 0; y < c->h; y++)
        for (int x = 0; x < c->w; x++)
            want[y * c->w + x] *=
                is_within(&c->numbers[0][2], level_at(&fmt, &rgb, LFV_R, 0, x, y),
                          level_at(&fmt, &rgb, LFV_G, 0, x, y),
                          level_at(&fmt, &rgb, LFV_B, 0, x, y), lfv_max_value(&fmt));
    free(rgb.data[0]);
}

static void threshold_gray(const Case *c, const LFVImage *src, double *want)
{
    const LFVBinarizeParams *par = c->params;
    const int n = c->w * c->h, area = par->window * par->window;
    const int is_free = !par->threshold && !area && (par->hue || par->saturation || par->value);
    const LFVSelectionParams whole = { .threshold = par->threshold,
                                       .invert = par->invert,
                                       .snr = par->snr };
    double threshold = expected_threshold(c, &whole, src, NULL);
    double *gray = must(calloc(n, sizeof(*gray)));

    for (int i = 0; i < n; i++)
        gray[i] = gray_at(c, src, i % c->w, i / c->w);
    for (int i = 0; i < n; i++) {
        int above = area ? (gray[i] - par->offset) * area > window_sum(c, gray, i % c->w, i / c->w)
                         : gray[i] > threshold;

        if ((is_free || above != par->invert) && (!par->upper || gray[i] <= c->numbers[1][0]))
            want[i] = lfv_max_value(&c->fmt);
    }
    free(gray);
}

/* For a while, the case is that of a gray picture. */
static void threshold_component(Case *c, const LFVImage *src, double *want)
{
    static const int planes[] = { 0, LFV_Y, LFV_U, LFV_V, LFV_R, LFV_G, LFV_B, LFV_A };
    const int component = ((const LFVBinarizeParams *)c->params)->component;
    const LFVImage all = convert_to_planes(c, src, component >= LFV_COMPARE_R);
    const LFVFormat fmt = c->fmt;

    c->fmt = lfv_planar_format(fmt.depth, 0, 1);
    threshold_gray(c, &(LFVImage){ { all.data[planes[component]] }, { all.pitch[0] }, c->w, c->h },
                   want);
    c->fmt = fmt;
    free(all.data[0]);
}

static int verify_binarize(Case *c, const LFVTask *task, const LFVJob *job)
{
    const LFVBinarizeParams *par = c->params;
    double *want = must(calloc(c->w * c->h, sizeof(*want)));
    int failed;

    if (par->component)
        threshold_component(c, job->src, want);
    else
        threshold_gray(c, job->src, want);
    if (par->hue || par->saturation || par->value)
        apply_hsv(c, job->src, want);
    failed = verify_channels(c, job->dst, job->src, 7, 0, expect_gray, want);
    free(want);
    return failed;
}

const Suite suite_binarize = {
    .choose = choose_binarize,
    .verify = verify_binarize,
    .examples = { "binarize%=otsu", "binarize%=window=5", "binarize%=9:component=u:hue=300|200" },
    .hungriest = &(LFVBinarizeParams){ .window = LFV_MAX_WINDOW },
};
