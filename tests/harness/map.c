/*
 * binarize, background and the painting of strokes, against their definitions.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <string.h>

#include "harness.h"

const char *choose_level(Case *c, int which)
{
    int max_value = lfv_max_value(&c->fmt);
    double level = one_in(c, 6) ? (one_in(c, 2) ? max_value : pick(c, -1, 0))
                                : pick(c, 0, max_value - 1) + pick(c, 0, 1) * 0.6;

    if (!which && one_in(c, 3))
        return one_in(c, 4) ? NULL : "otsu";
    c->numbers[which][0] = level;
    snprintf(c->text[which], 40, "%.17g", level);
    return c->text[which];
}

/* The lowest level of the largest variance between classes, with ties judged in long double. */
double expected_threshold(const Case *c, const char *text, const LFVImage *src,
                          const uint8_t *inside)
{
    long double count = 0, sum = 0, below = 0, below_sum = 0, highest = -1;
    int max_value = lfv_max_value(&c->fmt), best = 0, *bins;

    if (!text || text == c->text[0])
        return text ? c->numbers[0][0] : floor(max_value / 2.0);
    bins = must(calloc(max_value + 1, sizeof(*bins)));
    for (int i = 0; i < c->w * c->h; i++) {
        int gray = gray_at(c, src, i % c->w, i / c->w), counts = !inside || inside[i];

        bins[gray] += counts;
        count += counts;
        sum += counts * gray;
    }
    for (int level = 0; level <= max_value; level++) {
        long double score = 0;

        if (!bins[level])
            continue;
        below += bins[level];
        below_sum += (long double)bins[level] * level;
        if (below < count)
            score = below * (count - below) *
                    powl((sum - below_sum) / (count - below) - below_sum / below, 2);
        if (score > highest + fabsl(highest) * 1e-16L) {
            highest = score;
            best = level;
        }
    }
    free(bins);
    return best;
}

/* arg has the gray picture that is expected. */
static void expect_gray(Case *c, const Channel *ch, double *out, const void *arg)
{
    for (int i = 0; i < ch->w * ch->h; i++)
        out[i] = ch->black > 0 ? ch->black : ((const double *)arg)[i];
}

static void choose_binarize(Case *c)
{
    LFVBinarizeParams *par = &c->params.binarize;

    par->threshold = choose_level(c, 0);
    par->upper = one_in(c, 3) ? choose_level(c, 1) : NULL;
    par->invert = pick(c, 0, 1);
    par->window = one_in(c, 3) ? 2 * pick(c, 0, one_in(c, 8) ? 511 : 8) + 1 : 0;
    par->offset = one_in(c, 2) ? pick(c, -40, 40) / 4.0 : 0;
    shrink(c, 0.5 * par->window * par->window);
}

static double window_sum(const Case *c, const double *gray, int x, int y)
{
    int n = c->params.binarize.window, columns[LFV_MAX_WINDOW];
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

static int verify_binarize(Case *c, const LFVTask *task, const LFVJob *job)
{
    const LFVBinarizeParams *par = &c->params.binarize;
    int n = c->w * c->h, area = par->window * par->window, failed;
    double threshold = expected_threshold(c, par->threshold, job->src, NULL);
    double *gray = must(calloc(2 * n, sizeof(*gray))), *want = gray + n;

    for (int i = 0; i < n; i++)
        gray[i] = gray_at(c, job->src, i % c->w, i / c->w);
    for (int i = 0; i < n; i++) {
        int above = area ? (gray[i] - par->offset) * area > window_sum(c, gray, i % c->w, i / c->w)
                         : gray[i] > threshold;

        if (above != par->invert && (!par->upper || gray[i] <= c->numbers[1][0]))
            want[i] = lfv_max_value(&c->fmt);
    }
    failed = verify_channels(c, job->dst, job->src, 7, 0, expect_gray, want);
    free(gray);
    return failed;
}

static void choose_background(Case *c)
{
    c->params.background.rate = one_in(c, 4) ? pick(c, 0, 1) : pow(lfv_random_real(&c->seed), 3);
    c->nb_frames = 4;
    shrink(c, 100);
}

static int verify_background(Case *c, const LFVTask *task, const LFVJob *job)
{
    int n = c->w * c->h, first = !c->estimate;

    if (first)
        c->estimate = must(calloc(2 * n, sizeof(*c->estimate)));
    for (int i = 0; i < n; i++) {
        double gray = gray_at(c, job->src, i % c->w, i / c->w), old = first ? gray : c->estimate[i];

        c->estimate[n + i] = fabs(gray - old);
        c->estimate[i] = old + c->params.background.rate * (gray - old);
    }
    return verify_channels(c, job->dst, job->src, 7, 0.501, expect_gray, c->estimate + n);
}

static void choose_draw(Case *c)
{
    c->data = &c->drawing;
    c->drawing.strokes = c->strokes;
    c->params.draw.thickness = pick(c, 1, 4);
    for (int i = 0; i < 4; i++)
        c->params.draw.level[i] = pick(c, 0, lfv_max_value(&c->fmt));
    c->drawing.count = pick(c, 0, one_in(c, 5) ? MAX_STROKES : 8);
    for (int i = 0; i < c->drawing.count; i++) {
        LFVStroke *s = &c->strokes[i];

        s->x0 = (int16_t)pick(c, -20, c->w + 20);
        s->y0 = (int16_t)pick(c, -20, c->h + 20);
        s->x1 = (int16_t)(s->x0 + pick(c, -50, 50));
        s->y1 = (int16_t)(s->y0 + pick(c, -50, 50));
    }
}

static void expect_strokes(Case *c, const Channel *ch, double *out, const void *arg)
{
    const LFVLayout *layout = &c->fmt.plane[ch->plane];
    int t = c->params.draw.thickness, reach = (t - 1) / 2;

    memcpy(out, ch->in, sizeof(*out) * ch->w * ch->h);
    for (const LFVStroke *s = c->strokes; s < c->strokes + c->drawing.count; s++) {
        int dx = s->x1 - s->x0, dy = s->y1 - s->y0, n = LFV_MAX(LFV_MAX(abs(dx), abs(dy)), 1);

        for (int i = 0; i < (n + 1) * t * t; i++) {
            int step = i / (t * t);
            int x = s->x0 + (int)round((double)dx * step / n) - reach + i % t;
            int y = s->y0 + (int)round((double)dy * step / n) - reach + i / t % t;

            if (x >= 0 && y >= 0 && x < c->w && y < c->h)
                out[(y >> layout->log2_h) * ch->w + (x >> layout->log2_w)] =
                    c->params.draw.level[LFV_MIN(ch->component, 3)];
        }
    }
}

static int verify_draw(Case *c, const LFVTask *task, const LFVJob *job)
{
    /* What is not painted is a copy, so the bits below its level stay as they were. */
    int shift = c->fmt.shift, failed;

    c->fmt.shift = 0;
    for (int i = 0; i < 4; i++)
        c->params.draw.level[i] <<= shift;
    failed = verify_channels(c, job->dst, job->src, 31, 0, expect_strokes, NULL);
    for (int i = 0; i < 4; i++)
        c->params.draw.level[i] >>= shift;
    c->fmt.shift = shift;
    return failed;
}

const Suite suite_binarize = { .choose = choose_binarize, .verify = verify_binarize };
const Suite suite_background = { .choose = choose_background, .verify = verify_background };
const Suite suite_draw = { .choose = choose_draw, .verify = verify_draw };
