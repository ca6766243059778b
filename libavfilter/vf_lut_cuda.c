/*
 * lut_cuda, whose software twin is FFmpeg's lut.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/eval.h"
#include "libavutil/mem.h"

#include "vision/lut/lut.h"
#include "base/filter.h"

#define MAX_LEVELS 65536

typedef struct LutContext {
    LFVContext base;
    char *expression[4]; ///< for Y, U, V and A, or for R, G, B and A

    LFVLutParams params;
    uint16_t *tables; ///< what the parameters point at, until the plan has its copy
} LutContext;

// clang-format off
#define EXPRESSION(name, help, i) \
    { name, help, offsetof(LutContext, expression[i]), AV_OPT_TYPE_STRING, { .str = "clipval" }, 0, 0, LFV_RUNTIME }
static const AVOption lut_options[] = {
    EXPRESSION("c0", "expression for Y or R", 0),
    EXPRESSION("c1", "expression for U or G", 1),
    EXPRESSION("c2", "expression for V or B", 2),
    EXPRESSION("c3", "expression for alpha",  3),
    EXPRESSION("y",  "as c0", 0),
    EXPRESSION("u",  "as c1", 1),
    EXPRESSION("v",  "as c2", 2),
    EXPRESSION("r",  "as c0", 0),
    EXPRESSION("g",  "as c1", 1),
    EXPRESSION("b",  "as c2", 2),
    EXPRESSION("a",  "as c3", 3),
    LFV_TIMING_OPTION,
    { NULL }
};
// clang-format on

enum {
    W,
    H,
    MINVAL,
    MAXVAL,
    VAL,
    CLIPVAL,
    NEGVAL,
    NB_VARIABLES
};

static const char *const variable_names[] = { "w",   "h",       "minval", "maxval",
                                              "val", "clipval", "negval", NULL };

/* Where the level lies between minval and maxval, from 0 to 1; and the way back. */
static double to_share(const double *v)
{
    return (v[CLIPVAL] - v[MINVAL]) / (v[MAXVAL] - v[MINVAL]);
}

static double from_share(const double *v, double share)
{
    return share * (v[MAXVAL] - v[MINVAL]) + v[MINVAL];
}

static double power_law(void *variables, double gamma)
{
    return from_share(variables, pow(to_share(variables), gamma));
}

/* The transfer function of BT.709, which has a gamma of 1 / 0.45. */
static double bt709_law(void *variables, double gamma)
{
    const double light = to_share(variables);

    return from_share(variables,
                      light < 0.018 ? 4.5 * light : 1.099 * pow(light, 1 / gamma) - 0.099);
}

/* lut takes all YUV for limited but the yuvj formats, which in a CUDA frame have only their tag. */
static void set_limits(double *v, const LFVSpec *in, int index)
{
    const LFVFormat *fmt = &in->fmt;
    const int is_full = !lfv_is_yuv(fmt) || (fmt->depth == 8 && in->color.range == LFV_RANGE_FULL);

    v[MINVAL] = is_full || index == 3 ? 0 : 16 << (fmt->depth - 8);
    v[MAXVAL] = index == 3 ? lfv_max_value(fmt)
                           : (is_full ? 255
                              : index ? 240
                                      : 235)
                                 << (fmt->depth - 8);
}

static int fill_table(AVFilterContext *ctx, uint16_t *table, const char *text, const LFVSpec *in,
                      int index)
{
    static const char *const function_names[] = { "gammaval", "gammaval709", NULL };
    static double (*const functions[])(void *, double) = { power_law, bt709_law };
    const int max_value = lfv_max_value(&in->fmt);
    double v[NB_VARIABLES] = { [W] = in->w, [H] = in->h };
    AVExpr *expression;
    int ret = av_expr_parse(&expression, text, variable_names, function_names, functions, NULL,
                            NULL, 0, ctx);

    if (ret < 0)
        return ret;
    set_limits(v, in, index);
    for (int level = 0; level <= max_value; level++) {
        double entry;

        v[VAL] = level;
        v[CLIPVAL] = av_clipd(level, v[MINVAL], v[MAXVAL]);
        v[NEGVAL] = v[MAXVAL] - v[CLIPVAL] + v[MINVAL];
        if (isnan(entry = av_expr_eval(expression, v, v))) {
            av_log(ctx, AV_LOG_ERROR, "c%d: '%s' is not a number at the level %d.\n", index, text,
                   level);
            ret = AVERROR(EINVAL);
            break;
        }
        table[level] = (uint16_t)av_clipd(entry, 0, lfv_is_yuv(&in->fmt) ? max_value : v[MAXVAL]);
    }
    av_expr_free(expression);
    return ret;
}

static int make_tables(AVFilterContext *ctx, void *priv, const LFVSpec *in)
{
    static const int rgb[] = { LFV_R, LFV_G, LFV_B, LFV_A };
    LutContext *s = priv;
    int ret = 0;

    s->params.reads_range = 1;
    for (int i = 0; ret >= 0 && i < 4; i++) {
        const int component = in->fmt.rgb ? rgb[i] : i;
        unsigned present = 0;

        for (int p = 0; p < in->fmt.nb_planes; p++)
            present |= lfv_channels(&in->fmt, p, 1 << component);
        s->params.table[component] = s->tables + i * MAX_LEVELS;
        if (present)
            ret = fill_table(ctx, s->tables + i * MAX_LEVELS, s->expression[i], in, i);
    }
    return ret;
}

static av_cold int init(AVFilterContext *ctx)
{
    LutContext *s = ctx->priv;

    s->tables = av_calloc(4 * MAX_LEVELS, sizeof(*s->tables));
    return s->tables ? 0 : AVERROR(ENOMEM);
}

static av_cold void uninit(AVFilterContext *ctx)
{
    av_freep(&((LutContext *)ctx->priv)->tables);
}

static const LFVFilter lut_filter = {
    .op = &lfv_op_lut,
    .params = offsetof(LutContext, params),
    .init = init,
    .uninit = uninit,
    .complete = make_tables,
};

LFV_DEFINE_CUDA(lut, "Apply a lookup table to each component", LutContext, ONE_INPUT, ONE_OUTPUT,
                LFV_TIMELINE);
