/*
 * Conversion, against ITU-T H.273 in float64.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/convert/convert.h"
#include "harness.h"
#include "tools/formats.h"

/* A code, and the shares of red and blue in luma. The first is for a picture without a tag. */
static const double matrices[][3] = {
    { 2, 0.299, 0.114 }, { 1, 0.2126, 0.0722 }, { 4, 0.30, 0.11 },     { 5, 0.299, 0.114 },
    { 6, 0.299, 0.114 }, { 7, 0.212, 0.087 },   { 9, 0.2627, 0.0593 },
};

static int random_matrix(Case *c)
{
    return (int)matrices[pick(c, 0, LFV_COUNT(matrices) - 1)][0];
}

static void choose_mosaic(Case *c)
{
    static const char *const same_depth[][4] = { { "bgr0", "rgba", "gbrp", "gray" },
                                                 { "gbrp16", "gbrp16", "rgba64be", "gray16" } };
    const int is_deep = one_in(c, 2);

    c->fmt = lfv_planar_format(8 << is_deep, 1, 1);
    c->fmt.mosaic = pick(c, LFV_MOSAIC_RGGB, LFV_MOSAIC_BGGR);
    c->fmt.swapped = is_deep && one_in(c, 4);
    if (!one_in(c, 3))
        ((LFVConvertParams *)c->params)->format =
            lfv_format_find(same_depth[is_deep][pick(c, 0, 3)]);
}

static void choose(Case *c)
{
    LFVConvertParams *par = c->params;
    int count = 1;

    while (lfv_formats[count].name)
        count++;
    par->format = &lfv_formats[pick(c, 0, count - 1)];
    /* The ways from a decoder to RGB, and to planes, have kernels of their own. */
    if (one_in(c, 4)) {
        static const char *const decoded[] = { "nv12", "yuv420p", "p010", "yuv420p10" };

        c->fmt = *lfv_format_find(decoded[pick(c, 0, 3)]);
        par->format = lfv_format_find(one_in(c, 2) ? "bgr0" : one_in(c, 4) ? "rgba64be" : "rgba");
    } else if (one_in(c, 3)) {
        const int deep = one_in(c, 2);

        c->fmt = *lfv_format_find(deep ? "p010" : "nv12");
        par->format = lfv_format_find(deep ? "yuv420p10" : "yuv420p");
    }
    if (lfv_is_float(par->format))
        par->format = NULL;
    c->color = (LFVColor){ random_matrix(c), pick(c, 0, 2), pick(c, 0, 6) };
    if (one_in(c, 3))
        par->matrix = random_matrix(c);
    if (one_in(c, 3))
        par->range = pick(c, 1, 2);
    shrink(c, 300);
    if (par->format && c->w > 1 && c->h > 1 && one_in(c, 5))
        choose_mosaic(c);
}

static int has_chroma(const LFVSpec *spec)
{
    return !spec->fmt.rgb && spec->fmt.nb_planes > 1;
}

/* How far the first sample of an axis lies from the first pixel. */
static double siting(const LFVSpec *spec, int step, int vertical)
{
    static const double shares[][2] = { { 0, 0.5 }, { 0, 0.5 }, { 0.5, 0.5 }, { 0, 0 },
                                        { 0.5, 0 }, { 0, 1 },   { 0.5, 1 } };

    return shares[spec->color.chroma_location][vertical] * (step - 1);
}

/* The weight of a sample at a distance: a tent when enlarging, and its covered area when reducing.
 */
static double weight_at(double distance, int in_step, int out_step)
{
    if (out_step <= in_step)
        return fmax(1 - fabs(distance) / in_step, 0);
    return fmin(fmax((out_step + in_step) / 2.0 - fabs(distance), 0), in_step) / out_step;
}

/* A channel of the input at the place of sample (x, y) of an output plane. */
static double resampled(const LFVTask *task, const LFVImage *src, int plane, int channel,
                        const LFVLayout *to, int x, int y)
{
    const LFVLayout *from = &task->in->fmt.plane[plane];
    const LFVExtent e = lfv_task_extent(task, plane);
    const int in_w = 1 << from->log2_w, in_h = 1 << from->log2_h;
    const int out_w = 1 << to->log2_w, out_h = 1 << to->log2_h;
    const double px = x * out_w + siting(task->out, out_w, 0) - siting(task->in, in_w, 0);
    const double py = y * out_h + siting(task->out, out_h, 1) - siting(task->in, in_h, 1);
    double sum = 0;

    for (int j = (int)(py / in_h) - out_h; j <= py / in_h + out_h; j++)
        for (int i = (int)(px / in_w) - out_w; i <= px / in_w + out_w; i++)
            sum += weight_at(i * in_w - px, in_w, out_w) * weight_at(j * in_h - py, in_h, out_h) *
                   level_at(&task->in->fmt, src, plane, channel, LFV_CLIP(i, 0, e.w - 1),
                            LFV_CLIP(j, 0, e.h - 1));
    return sum;
}

static double level_of(const LFVSpec *spec, int component, double signal)
{
    const int chroma = !spec->fmt.rgb && (component == LFV_U || component == LFV_V);
    const int limited = spec->color.range ? spec->color.range == 1 : has_chroma(spec);
    const double top = pow(2, spec->fmt.depth);

    if (spec->fmt.rgb || component >= LFV_A || !limited)
        return (top - 1) * signal + chroma * top / 2;
    return top / 256 * (chroma ? 224 * signal + 128 : 219 * signal + 16);
}

static const double *shares_of(const LFVSpec *spec)
{
    for (int i = 0; i < LFV_COUNT(matrices); i++)
        if (matrices[i][0] == spec->color.matrix)
            return matrices[i] + 1;
    return matrices[0] + 1;
}

static void change_signals(const LFVSpec *in, const LFVSpec *out, double *s)
{
    const double *k = shares_of(in);
    double red = s[LFV_R], green = s[LFV_G], blue = s[LFV_B];

    if (!in->fmt.rgb && !out->fmt.rgb && !has_chroma(out))
        return;
    if (!in->fmt.rgb) {
        red = s[LFV_Y] + 2 * (1 - k[0]) * s[LFV_V];
        blue = s[LFV_Y] + 2 * (1 - k[1]) * s[LFV_U];
        green = (s[LFV_Y] - k[0] * red - k[1] * blue) / (1 - k[0] - k[1]);
    }
    k = shares_of(out);
    s[LFV_G] = out->fmt.rgb ? green : k[0] * red + (1 - k[0] - k[1]) * green + k[1] * blue;
    s[LFV_B] = out->fmt.rgb ? blue : (blue - s[LFV_Y]) / (2 - 2 * k[1]);
    s[LFV_R] = out->fmt.rgb ? red : (red - s[LFV_Y]) / (2 - 2 * k[0]);
}

static int verify_pixel(const LFVTask *task, const LFVJob *job, int plane, int x, int y)
{
    const LFVSpec *in = task->in, *out = task->out;
    const LFVLayout *layout = &out->fmt.plane[plane];
    double signals[LFV_PAD + 1] = { 0, 0, 0, 1 };

    for (int p = 0; p < in->fmt.nb_planes; p++) {
        for (int i = 0; i < in->fmt.plane[p].channels; i++) {
            const int component = in->fmt.plane[p].component[i];
            const double zero = level_of(in, component, 0), one = level_of(in, component, 1);

            signals[component] =
                (resampled(task, job->src, p, i, layout, x, y) - zero) / (one - zero);
        }
    }
    signals[LFV_PAD] = 1;
    change_signals(in, out, signals);
    for (int i = 0; i < layout->channels; i++) {
        const int component = layout->component[i];
        const double got = level_at(&out->fmt, job->dst, plane, i, x, y);
        const double want =
            fmin(fmax(level_of(out, component, signals[component]), 0), lfv_max_value(&out->fmt));

        EXPECT(fabs(got - want) <= 0.53, "component %d of %s at (%d, %d) is %g, not %g", component,
               out->fmt.name, x, y, got, want);
    }
    return 0;
}

static int verify_tags(const LFVConvertParams *par, const LFVSpec *in, const LFVSpec *out)
{
    int range = in->color.range, matrix = has_chroma(in) ? in->color.matrix : in->fmt.rgb ? 5 : 2;

    if (in->fmt.rgb)
        range = has_chroma(out) ? 1 : 2;
    else if (!range && !(has_chroma(in) && has_chroma(out)))
        range = has_chroma(in) ? 1 : 2;
    EXPECT(out->color.range == (out->fmt.rgb ? 2 : par->range ? par->range : range), "the range");
    EXPECT(!has_chroma(out) || out->color.matrix == (par->matrix == 2 ? matrix : par->matrix),
           "the matrix");
    EXPECT(!has_chroma(in) || !has_chroma(out) ||
               out->color.chroma_location == in->color.chroma_location,
           "the chroma location");
    return 0;
}

/* The filters of figure 2 in Malvar, He and Cutler (ICASSP 2004), in eighths. */
static int demosaiced(const Case *c, const LFVImage *src, int component, int x, int y)
{
    // clang-format off
    static const double green[5][5] = {
        { 0, 0, -1, 0, 0 }, { 0, 0, 2, 0, 0 }, { -1, 2, 4, 2, -1 }, { 0, 0, 2, 0, 0 }, { 0, 0, -1, 0, 0 } };
    static const double beside[5][5] = {
        { 0, 0, 0.5, 0, 0 }, { 0, -1, 0, -1, 0 }, { -1, 4, 5, 4, -1 }, { 0, -1, 0, -1, 0 }, { 0, 0, 0.5, 0, 0 } };
    static const double opposite[5][5] = {
        { 0, 0, -1.5, 0, 0 }, { 0, 2, 0, 2, 0 }, { -1.5, 0, 6, 0, -1.5 }, { 0, 2, 0, 2, 0 }, { 0, 0, -1.5, 0, 0 } };
    // clang-format on
    static const char *const patterns[] = { "", "RGGB", "GRBG", "GBRG", "BGGR" };
    const char *row = patterns[c->fmt.mosaic] + y % 2 * 2, wanted = "GBR"[component];
    double sum = 0;

    if (row[x % 2] == wanted)
        return (int)level_at(&c->fmt, src, 0, 0, x, y);
    for (int j = 0; j < 5; j++) {
        for (int i = 0; i < 5; i++) {
            const double tap = wanted == 'G'              ? green[j][i]
                               : row[x % 2] != 'G'        ? opposite[j][i]
                               : row[1 - x % 2] == wanted ? beside[j][i]
                                                          : beside[i][j];

            sum +=
                tap * level_at(&c->fmt, src, 0, 0, walk_inside(x + i - 2, c->w, LFV_BORDER_MIRROR),
                               walk_inside(y + j - 2, c->h, LFV_BORDER_MIRROR));
        }
    }
    return (int)fmin(fmax(floor(sum / 8 + 0.5), 0), lfv_max_value(&c->fmt));
}

static int verify_conversion(Case *c, const LFVTask *task, const LFVJob *job)
{
    int failed = verify_tags(c->params, task->in, task->out);

    for (int p = 0; p < task->out->fmt.nb_planes; p++) {
        const LFVExtent e = lfv_extent(&task->out->fmt, p, c->w, c->h);

        for (int i = 0; !failed && i < e.w * e.h; i++)
            failed = verify_pixel(task, job, p, i % e.w, i / e.w);
    }
    return failed;
}

/* A mosaic must give what its RGB would. */
static int verify(Case *c, const LFVTask *task, const LFVJob *job)
{
    LFVTask from_rgb = *task;
    LFVJob rgb_job = *job;
    Picture rgb;
    int failed;

    if (!c->fmt.mosaic)
        return verify_conversion(c, task, job);
    from_rgb.in->fmt = lfv_planar_format(c->fmt.depth, 1, 3);
    picture_alloc(c, &rgb, from_rgb.in, 0, 0);
    for (int p = 0; p < 3; p++)
        for (int i = 0; i < c->w * c->h; i++)
            lfv_set_sample(c->fmt.bytes, lfv_row(&rgb.image, p, i / c->w), i % c->w,
                           demosaiced(c, job->src, p, i % c->w, i / c->w));
    rgb_job.src[0] = rgb.image;
    failed = verify_conversion(c, &from_rgb, &rgb_job);
    free(rgb.memory);
    return failed;
}

const Suite suite_convert = {
    .choose = choose,
    .verify = verify,
    .examples = { "convert%=bgr0", "convert%=yuv444p:range=full" },
};
