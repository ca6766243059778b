/*
 * Ranges and matrices. Between them lie signals: luma, RGB and alpha from 0 to 1, and chroma from
 * -1/2 to 1/2.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>

#include "colorspace.h"

/* The shares of red and blue in luma. */
typedef struct Shares {
    double red, blue;
} Shares;

static int names_a_matrix(int matrix)
{
    return matrix != LFV_MATRIX_RGB && matrix != LFV_MATRIX_UNSPECIFIED;
}

static int matrix_of(const LFVSpec *spec)
{
    return names_a_matrix(spec->color.matrix) ? spec->color.matrix : LFV_MATRIX_BT470BG;
}

int lfv_range_of(const LFVSpec *spec)
{
    if (spec->color.range && !spec->fmt.rgb)
        return spec->color.range;
    return lfv_is_yuv(&spec->fmt) ? LFV_RANGE_LIMITED : LFV_RANGE_FULL;
}

LFVColor lfv_output_color(const LFVSpec *in, const LFVFormat *out, int matrix, int range)
{
    const int both_yuv = lfv_is_yuv(&in->fmt) && lfv_is_yuv(out);
    LFVColor color = both_yuv ? in->color : (LFVColor){ .matrix = LFV_MATRIX_UNSPECIFIED };

    if (out->rgb)
        return (LFVColor){ .matrix = LFV_MATRIX_RGB, .range = LFV_RANGE_FULL };
    if (in->fmt.rgb && lfv_is_yuv(out))
        color = (LFVColor){ LFV_MATRIX_BT470BG, LFV_RANGE_LIMITED, LFV_CHROMA_LEFT };
    else if (!both_yuv)
        color.range = lfv_range_of(in);
    /* Gray has a matrix only if that made it. */
    if (names_a_matrix(matrix) && (lfv_is_yuv(out) || in->fmt.rgb))
        color.matrix = matrix;
    if (range)
        color.range = range;
    return color;
}

static int find_shares(Shares *shares, int matrix, LFVError *err)
{
    static const Shares known[] = {
        [LFV_MATRIX_BT709] = { 0.2126, 0.0722 },   [LFV_MATRIX_FCC] = { 0.30, 0.11 },
        [LFV_MATRIX_BT470BG] = { 0.299, 0.114 },   [LFV_MATRIX_SMPTE170M] = { 0.299, 0.114 },
        [LFV_MATRIX_SMPTE240M] = { 0.212, 0.087 }, [LFV_MATRIX_BT2020NC] = { 0.2627, 0.0593 },
    };

    *shares = matrix >= 0 && matrix < LFV_COUNT(known) ? known[matrix] : (Shares){ 0 };
    if (shares->red > 0)
        return 0;
    return lfv_fail(err, ENOSYS,
                    "The colour matrix %d of H.273 is not supported. If the tag is wrong, correct "
                    "it with setparams=colorspace=bt709 or the like",
                    matrix);
}

/* p a + q b */
static LFVAffine mix(double p, LFVAffine a, double q, LFVAffine b)
{
    for (int i = 0; i < 4; i++)
        a.gain[i] = p * a.gain[i] + q * b.gain[i];
    a.bias = p * a.bias + q * b.bias;
    return a;
}

static void yuv_to_rgb(LFVAffine *signal, Shares k)
{
    const LFVAffine y = signal[LFV_Y];
    const LFVAffine red = mix(1, y, 2 * (1 - k.red), signal[LFV_V]);
    const LFVAffine blue = mix(1, y, 2 * (1 - k.blue), signal[LFV_U]);
    const double green = 1 - k.red - k.blue;

    signal[LFV_G] = mix(1 / green, y, -1 / green, mix(k.red, red, k.blue, blue));
    signal[LFV_B] = blue;
    signal[LFV_R] = red;
}

static void rgb_to_yuv(LFVAffine *signal, Shares k)
{
    const LFVAffine red = signal[LFV_R], blue = signal[LFV_B];
    const LFVAffine y = mix(1 - k.red - k.blue, signal[LFV_G], 1, mix(k.red, red, k.blue, blue));

    signal[LFV_Y] = y;
    signal[LFV_U] = mix(0.5 / (1 - k.blue), blue, -0.5 / (1 - k.blue), y);
    signal[LFV_V] = mix(0.5 / (1 - k.red), red, -0.5 / (1 - k.red), y);
}

/* A component's level is zero + span * signal. */
static void find_scale(const LFVSpec *spec, int component, double *zero, double *span)
{
    const int limited = component < LFV_A && lfv_range_of(spec) == LFV_RANGE_LIMITED;
    const int unit = 1 << (spec->fmt.depth - 8);

    *zero = limited && component == LFV_Y ? 16 * unit : lfv_black(&spec->fmt, component);
    *span = limited ? (component == LFV_Y ? 219 : 224) * unit : lfv_max_value(&spec->fmt);
}

/* What the input lacks is neutral, or opaque. */
static void read_signals(LFVAffine *signal, const LFVSpec *in)
{
    for (int c = 0; c <= LFV_PAD; c++)
        signal[c] = (LFVAffine){ .bias = c >= LFV_A };
    for (int p = 0; p < in->fmt.nb_planes; p++) {
        for (int i = 0; i < in->fmt.plane[p].channels; i++) {
            const int c = in->fmt.plane[p].component[i];
            double zero, span;

            if (c == LFV_PAD)
                continue;
            find_scale(in, c, &zero, &span);
            signal[c].gain[c] = 1 / span;
            signal[c].bias = -zero / span;
        }
    }
}

int lfv_color_map(LFVAffine map[LFV_PAD + 1], const LFVSpec *in, const LFVSpec *out, LFVError *err)
{
    const int from_yuv = lfv_is_yuv(&in->fmt);
    const int changes_matrix = from_yuv && lfv_is_yuv(&out->fmt) && matrix_of(in) != matrix_of(out);
    Shares shares;
    int ret;

    read_signals(map, in);
    if (changes_matrix || (from_yuv && out->fmt.rgb)) {
        if ((ret = find_shares(&shares, matrix_of(in), err)) < 0)
            return ret;
        yuv_to_rgb(map, shares);
    } else if (!in->fmt.rgb && out->fmt.rgb) {
        map[LFV_R] = map[LFV_B] = map[LFV_Y];
    }
    if (changes_matrix || (in->fmt.rgb && !out->fmt.rgb)) {
        if ((ret = find_shares(&shares, matrix_of(out), err)) < 0)
            return ret;
        rgb_to_yuv(map, shares);
    }
    for (int c = 0; c <= LFV_PAD; c++) {
        double zero, span;

        find_scale(out, c, &zero, &span);
        map[c] = mix(span, map[c], zero, (LFVAffine){ .bias = 1 });
    }
    return 0;
}
