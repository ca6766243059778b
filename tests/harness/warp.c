/*
 * Warps, against their formulas in float64. The reference solves the given matrix for each sample,
 * and has no inverse of it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/warp/warp.h"
#include "harness.h"

/* Of the numbers: the matrix is in the first row, and these are in the second. */
enum {
    FX,
    FY,
    CX,
    CY,
    K1,
    K2,
    P1,
    P2,
    K3,
    K4,
    K5,
    K6,
    S1,
    S2,
    S3,
    S4,
    TILT_X,
    TILT_Y,
};

static double between(Case *c, double low, double high)
{
    return low + (high - low) * lfv_random_real(&c->seed);
}

static const char *spell(char *text, const double *numbers, int count)
{
    for (int i = 0, at = 0; i < count; i++)
        at += snprintf(text + at, 32, "%.17g ", numbers[i]);
    return text;
}

static void choose_matrix(Case *c, LFVWarpParams *par)
{
    const double angle = between(c, -M_PI, M_PI) * (one_in(c, 2) ? 1 : 0.02),
                 side = LFV_MAX(c->w, c->h);
    const int is_affine = one_in(c, 2);
    double *m = c->numbers[0];

    m[0] = cos(angle) * between(c, 0.7, 1.5);
    m[4] = cos(angle) * between(c, 0.7, 1.5);
    m[1] = -sin(angle);
    m[3] = sin(angle);
    m[2] = ((1 - m[0]) * c->w - m[1] * c->h) / 2 + between(c, -9, 9);
    m[5] = ((1 - m[4]) * c->h - m[3] * c->w) / 2 + between(c, -9, 9);
    m[6] = is_affine ? 0 : between(c, -0.1, 0.1) / side;
    m[7] = is_affine ? 0 : between(c, -0.1, 0.1) / side;
    m[8] = is_affine ? 1 : between(c, 0.9, 1.1);
    if (is_affine && one_in(c, 2)) {
        m[0] = m[4] = 1;
        m[1] = m[3] = 0;
    }
    par->matrix = spell(c->text[0], m, is_affine ? 6 : 9);
}

static void choose_lens(Case *c, LFVWarpParams *par)
{
    double *lens = c->numbers[1];
    static const int counts[] = { 4, 5, 8, 12, 14 };
    const int count = (par->lens = one_in(c, 4)) ? 4 : counts[pick(c, 0, 4)];

    for (int axis = 0; axis < 2; axis++) {
        lens[FX + axis] = (LFV_MAX(c->w, c->h) + 300) * between(c, 0.7, 1.5);
        lens[CX + axis] = (axis ? c->h : c->w) * between(c, 0.3, 0.7);
    }
    for (int i = K1; i < K1 + count; i++)
        lens[i] = between(c, i < K4 || i >= S1 ? -0.3 : 0, 0.3);
    par->camera = spell(c->text[1], &lens[FX], 4);
    par->distortion = spell(c->text[1] + 256, &lens[K1], count);
}

static void choose(Case *c)
{
    LFVWarpParams *par = c->params;

    if (!one_in(c, 4))
        choose_matrix(c, par);
    if (one_in(c, 2))
        choose_lens(c, par);
    par->w = one_in(c, 2) ? 0 : pick(c, 1, 300);
    par->h = one_in(c, 2) ? 0 : pick(c, 1, 100);
    par->interp = one_in(c, 2)   ? LFV_INTERP_LINEAR
                  : one_in(c, 3) ? LFV_INTERP_NEAREST
                                 : LFV_INTERP_LANCZOS;
    if (par->interp == LFV_INTERP_LANCZOS) {
        shrink(c, 600);
        par->w /= 3;
        par->h /= 2;
    }
    /* The reference walks to its border, which from far away is slow. */
    if (one_in(c, 2) && LFV_MAX(c->w, c->h) < LFV_MAX_SIDE)
        par->border = pick(c, 0, LFV_BORDER_ZERO);
    c->color.chroma_location = pick(c, 0, LFV_CHROMA_BOTTOM);
}

/* The ray through a point is turned with the sensor, and then meets it. */
static void tilt(const double *lens, double *u, double *v)
{
    const double cx = cos(lens[TILT_X]), sx = sin(lens[TILT_X]), cy = cos(lens[TILT_Y]),
                 sy = sin(lens[TILT_Y]);
    const double depth = sy * *u - cy * sx * *v + cy * cx, x = cx * *u, y = -sx * sy * *u + cy * *v;

    *u = x / depth;
    *v = y / depth;
}

static void distort(const double *lens, int model, double *at)
{
    const double u = (at[0] - lens[CX]) / lens[FX], v = (at[1] - lens[CY]) / lens[FY],
                 r = hypot(u, v);
    double x, y, gain = 1;

    if (model == LFV_LENS_FISHEYE) {
        for (int i = 0; i < 4; i++)
            gain += lens[K1 + i] * pow(atan(r), 2 * i + 2);
        gain *= r > 0 ? atan(r) / r : 1;
        x = u * gain;
        y = v * gain;
    } else {
        gain = (1 + lens[K1] * pow(r, 2) + lens[K2] * pow(r, 4) + lens[K3] * pow(r, 6)) /
               (1 + lens[K4] * pow(r, 2) + lens[K5] * pow(r, 4) + lens[K6] * pow(r, 6));
        x = u * gain + 2 * lens[P1] * u * v + lens[P2] * (r * r + 2 * u * u) + lens[S1] * r * r +
            lens[S2] * pow(r, 4);
        y = v * gain + lens[P1] * (r * r + 2 * v * v) + 2 * lens[P2] * u * v + lens[S3] * r * r +
            lens[S4] * pow(r, 4);
        tilt(lens, &x, &y);
    }
    at[0] = lens[CX] + lens[FX] * x;
    at[1] = lens[CY] + lens[FY] * y;
}

/* From a pixel of the output to one of the input. */
static void trace_back(const Case *c, const LFVSpec *out, double *at)
{
    const LFVWarpParams *par = c->params;
    const double *m = c->numbers[0], x = at[0], y = at[1];

    if (par->matrix) {
        const double a[] = { m[0] - x * m[6], m[1] - x * m[7], x * m[8] - m[2] };
        const double b[] = { m[3] - y * m[6], m[4] - y * m[7], y * m[8] - m[5] };

        at[0] = (a[2] * b[1] - a[1] * b[2]) / (a[0] * b[1] - a[1] * b[0]);
        at[1] = (a[0] * b[2] - a[2] * b[0]) / (a[0] * b[1] - a[1] * b[0]);
    } else {
        at[0] = (x + 0.5) * c->w / out->w - 0.5;
        at[1] = (y + 0.5) * c->h / out->h - 0.5;
    }
    if (par->distortion)
        distort(c->numbers[1], par->lens, at);
}

static double level_or_border(const Case *c, const LFVImage *src, const Channel *ch, double x,
                              double y)
{
    const LFVWarpParams *par = c->params;
    const int border = par->matrix || par->distortion ? par->border : LFV_BORDER_REPLICATE;
    const int i = walk_inside((int)x, ch->w, border), j = walk_inside((int)y, ch->h, border);

    return i < 0 || j < 0 ? ch->black : level_at(&c->fmt, src, ch->plane, ch->channel, i, j);
}

static double lanczos(double x)
{
    return x == 0 ? 1 : 3 * sin(M_PI * x) * sin(M_PI * x / 3) / pow(M_PI * x, 2);
}

/* NaN near a tie between two phases. */
static double lanczos_level(const Case *c, const LFVImage *src, const Channel *ch, const double *at)
{
    double weights[2][6], first[2], sum = 0, total = 0;

    for (int axis = 0; axis < 2; axis++) {
        const double place = round(at[axis] * 1024) / 1024;

        if (fabs(place - at[axis]) > 0.48 / 1024)
            return NAN;
        first[axis] = floor(place) - 2;
        for (int k = 0; k < 6; k++)
            weights[axis][k] = lanczos(first[axis] + k - place);
    }
    for (int v = 0; v < 6; v++) {
        for (int u = 0; u < 6; u++) {
            total += weights[0][u] * weights[1][v];
            sum += weights[0][u] * weights[1][v] *
                   level_or_border(c, src, ch, first[0] + u, first[1] + v);
        }
    }
    return fmin(fmax(sum / total, 0), lfv_max_value(&c->fmt));
}

/* NaN where the place is too far to walk from, or too near a tie. */
static double expected_level(const Case *c, const LFVTask *task, const LFVImage *src,
                             const Channel *ch, int x, int y)
{
    static const double shares[][2] = { { 0, 0.5 }, { 0, 0.5 }, { 0.5, 0.5 }, { 0, 0 },
                                        { 0.5, 0 }, { 0, 1 },   { 0.5, 1 } };
    const int interp = ((const LFVWarpParams *)c->params)->interp;
    const double *share = shares[c->color.chroma_location];
    const int step[] = { 1 << c->fmt.plane[ch->plane].log2_w, 1 << c->fmt.plane[ch->plane].log2_h };
    double at[] = { x * step[0] + share[0] * (step[0] - 1),
                    y * step[1] + share[1] * (step[1] - 1) },
           sum = 0;

    trace_back(c, task->out, at);
    for (int axis = 0; axis < 2; axis++)
        at[axis] = (at[axis] - share[axis] * (step[axis] - 1)) / step[axis];
    if (!(fabs(at[0]) < 1e5 && fabs(at[1]) < 1e5))
        return NAN;
    if (interp == LFV_INTERP_LANCZOS)
        return lanczos_level(c, src, ch, at);
    if (interp == LFV_INTERP_NEAREST)
        return fmax(fabs(at[0] - round(at[0])), fabs(at[1] - round(at[1]))) > 0.4999
                   ? NAN
                   : level_or_border(c, src, ch, round(at[0]), round(at[1]));
    for (int v = 0; v < 2; v++) {
        for (int u = 0; u < 2; u++) {
            const double i = floor(at[0]) + u, j = floor(at[1]) + v;

            sum +=
                (1 - fabs(at[0] - i)) * (1 - fabs(at[1] - j)) * level_or_border(c, src, ch, i, j);
        }
    }
    return sum;
}

/* A place may be off by 2^-16 along each axis, and each of twelve Lanczos weights by 2^-15. */
static int verify_channel(const Case *c, const LFVTask *task, const LFVJob *job, const Channel *ch)
{
    const LFVExtent e = lfv_extent(&c->fmt, ch->plane, task->out->w, task->out->h);
    const int is_lanczos = ((const LFVWarpParams *)c->params)->interp == LFV_INTERP_LANCZOS;
    const double tolerance = 0.5 + lfv_max_value(&c->fmt) * (is_lanczos ? 12 : 1) / 32768.0;

    for (int i = 0; i < e.w * e.h; i++) {
        const double want = expected_level(c, task, job->src, ch, i % e.w, i / e.w);
        const double got = ldexp(
            word_at(&c->fmt, job->dst, ch->plane, ch->channel, i % e.w, i / e.w), -c->fmt.shift);

        EXPECT(got == floor(got) && (isnan(want) || fabs(got - want) <= tolerance),
               "plane %d at (%d, %d) is %g, not %g", ch->plane, i % e.w, i / e.w, got, want);
    }
    return 0;
}

static int verify(Case *c, const LFVTask *task, const LFVJob *job)
{
    const LFVWarpParams *par = c->params;
    int failed = 0;

    EXPECT(task->out->w == (par->w ? par->w : c->w) && task->out->h == (par->h ? par->h : c->h),
           "the output is %dx%d", task->out->w, task->out->h);
    for (int p = 0; p < c->fmt.nb_planes; p++) {
        for (int k = 0; !failed && k < c->fmt.plane[p].channels; k++) {
            const LFVExtent e = lfv_extent(&c->fmt, p, c->w, c->h);
            const int component = c->fmt.plane[p].component[k];
            const int is_chroma = !c->fmt.rgb && (component == LFV_U || component == LFV_V);

            failed = verify_channel(
                c, task, job,
                &(Channel){ p, k, component, e.w, e.h, is_chroma << (c->fmt.depth - 1) });
        }
    }
    return failed;
}

const Suite suite_warp = {
    .choose = choose,
    .verify = verify,
    .examples = { "warp%=1 0.1 2 0 1 3", "warp%=1 0 0.5 0 1 3:interp=lanczos",
                  "warp%=camera=20 20 9 9:distortion=-0.2 0 0 0" },
};
