/*
 * Converts between integer formats: YUV, RGB and gray, at any depth and subsampling. Floats are
 * first made gray levels of the depth of the output, and a Bayer mosaic is first made RGB.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_CONVERT_CONVERT_H
#define LFV_VISION_CONVERT_CONVERT_H

#include <assert.h>

#include "vision/ops.h"
#include "malvar.h"

typedef struct LFVConvertParams {
    const LFVFormat *format; ///< NULL keeps the input's
    int matrix; ///< of the output; with LFV_MATRIX_RGB or _UNSPECIFIED, the plan chooses
    int range;  ///< the same, with LFV_RANGE_UNSPECIFIED
    struct LFVFloatOptions {
        double scale, offset;
        int clip;
    } floats;
} LFVConvertParams;

// clang-format off
#define LFV_CONVERT_OPTIONS(X) \
    X(ENUM,  "matrix",    "matrix of the output", matrix, LFV_MATRIX_UNSPECIFIED, 0, LFV_MATRIX_BT2020NC, "matrix", FIXED) \
    X(CONST, "auto",      "the input's, or BT.601", LFV_MATRIX_UNSPECIFIED, "matrix") \
    X(CONST, "bt601",     "",                     LFV_MATRIX_BT470BG,   "matrix") \
    X(CONST, "bt470bg",   "BT.601",               LFV_MATRIX_BT470BG,   "matrix") \
    X(CONST, "smpte170m", "BT.601",               LFV_MATRIX_SMPTE170M, "matrix") \
    X(CONST, "bt709",     "",                     LFV_MATRIX_BT709,     "matrix") \
    X(CONST, "bt2020",    "",                     LFV_MATRIX_BT2020NC,  "matrix") \
    X(CONST, "bt2020nc",  "BT.2020",              LFV_MATRIX_BT2020NC,  "matrix") \
    X(CONST, "fcc",       "",                     LFV_MATRIX_FCC,       "matrix") \
    X(CONST, "smpte240m", "",                     LFV_MATRIX_SMPTE240M, "matrix") \
    X(ENUM,  "range",     "range of the output",  range, LFV_RANGE_UNSPECIFIED, 0, LFV_RANGE_FULL, "range", FIXED) \
    X(CONST, "auto",      "the input's, or the usual one", LFV_RANGE_UNSPECIFIED, "range") \
    X(CONST, "limited",   "",                     LFV_RANGE_LIMITED,    "range") \
    X(CONST, "tv",        "limited",              LFV_RANGE_LIMITED,    "range") \
    X(CONST, "full",      "",                     LFV_RANGE_FULL,       "range") \
    X(CONST, "pc",        "full",                 LFV_RANGE_FULL,       "range") \
    X(DOUBLE, "scale",    "multiplies a float",   floats.scale, 1, -1e300, 1e300, FIXED) \
    X(DOUBLE, "offset",   "value that is added to the scaled result",  floats.offset, 0, -1e300, 1e300, FIXED) \
    X(BOOL,  "clip",      "a float that does not fit gets the nearest level", floats.clip, 0, FIXED)
// clang-format on

typedef struct LFVConvertPlan {
    LFVConvertPlane plane[LFV_MAX_PLANES];
    unsigned copied; ///< a bit for each plane that is the input's, as it is
    int repacks;     ///< all planes are channels of the input, with their levels as they are
    /** At up to 10 bits, to opaque pixels of four bytes. Red has no U, blue no V, and all have luma
     * alike.
     */
    int is_yuv420_to_rgb;
    struct LFVFloatOptions floats;
    uint32_t *rows; ///< for the C path

    /*
     * For a mosaic. RGB of its depth is written directly, and so is gray with samples of its size.
     * A child task converts that RGB to any other format.
     */
    LFVSpec demosaiced; ///< what is written directly
    LFVMosaicGray gray;
    LFVTask *rest;
    LFVImage between; ///< the C path's
} LFVConvertPlan;

int lfv_convert_plan(LFVTask *task, const void *params);

int lfv_demosaic_plan(LFVTask *task, const LFVConvertParams *params);
void lfv_demosaic_prepare(LFVTask *task);
void lfv_demosaic_run(LFVTask *task, const LFVJob *job);

/** Where the rate doubles, an output lies between two inputs. */
typedef struct LFVDoubling {
    int first; ///< of those two, counted from the output's own: -1 or 0
    uint16_t weight[2];
} LFVDoubling;

static inline LFVDoubling lfv_doubling(const LFVResampling *r, int phase)
{
    const int which = !lfv_doubling_weight(r, phase, 0);

    assert(which || !lfv_doubling_weight(r, phase, 2));
    return (LFVDoubling){ which - 1,
                          { lfv_doubling_weight(r, phase, which),
                            lfv_doubling_weight(r, phase, which + 1) } };
}

/** scratch is three rows of this pitch, with a margin before each. */
void lfv_yuv420_to_rgb_row(const LFVTask *task, const LFVJob *job, uint16_t *scratch,
                           ptrdiff_t pitch, int y);

/**
 * Returns how many of the n pixels it has done.
 * @param chroma pairs of U and V for this row, with one more on each side
 */
LFV_DECLARE_WITH_VECTORS(lfv_yuv420_to_rgb, (uint8_t * dst, const LFVConvertPlane *plane,
                                             const uint8_t *luma, const uint16_t *chroma, int n));

#endif /* LFV_VISION_CONVERT_CONVERT_H */
