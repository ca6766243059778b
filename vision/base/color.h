/*
 * What the levels of a picture mean: its colour tags. The numbers are FFmpeg's.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BASE_COLOR_H
#define LFV_VISION_BASE_COLOR_H

/** The matrix between RGB and YUV, by its code in ITU-T H.273. */
enum LFVMatrix {
    LFV_MATRIX_RGB = 0,
    LFV_MATRIX_BT709 = 1,
    LFV_MATRIX_UNSPECIFIED = 2,
    LFV_MATRIX_FCC = 4,
    LFV_MATRIX_BT470BG = 5,   ///< BT.601
    LFV_MATRIX_SMPTE170M = 6, ///< BT.601 too
    LFV_MATRIX_SMPTE240M = 7,
    LFV_MATRIX_BT2020NC = 9,
};

enum LFVRange {
    LFV_RANGE_UNSPECIFIED,
    LFV_RANGE_LIMITED, ///< 16 to 235 at 8 bits, and chroma to 240
    LFV_RANGE_FULL,
};

/** Where a chroma sample lies among the pixels that it serves. */
enum LFVChromaLocation {
    LFV_CHROMA_UNSPECIFIED,
    LFV_CHROMA_LEFT,
    LFV_CHROMA_CENTER,
    LFV_CHROMA_TOP_LEFT,
    LFV_CHROMA_TOP,
    LFV_CHROMA_BOTTOM_LEFT,
    LFV_CHROMA_BOTTOM,
};

typedef struct LFVColor {
    int matrix; ///< an LFVMatrix, or another code of H.273
    int range;
    int chroma_location;
} LFVColor;

/** Along one axis: 0 if chroma lies on the first pixel that it serves, 1 amid them, 2 on the last.
 */
static inline int lfv_chroma_siting(const LFVColor *color, int vertical)
{
    static const int sitings[][2] = {
        [LFV_CHROMA_UNSPECIFIED] = { 0, 1 }, [LFV_CHROMA_LEFT] = { 0, 1 },
        [LFV_CHROMA_CENTER] = { 1, 1 },      [LFV_CHROMA_TOP_LEFT] = { 0, 0 },
        [LFV_CHROMA_TOP] = { 1, 0 },         [LFV_CHROMA_BOTTOM_LEFT] = { 0, 2 },
        [LFV_CHROMA_BOTTOM] = { 1, 2 },
    };
    const unsigned location = color->chroma_location;

    return sitings[location <= LFV_CHROMA_BOTTOM ? location : 0][vertical];
}

#endif /* LFV_VISION_BASE_COLOR_H */
