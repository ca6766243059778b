/*
 * The blend modes, for both processors.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BLEND_MODES_H
#define LFV_VISION_BLEND_MODES_H

#include "vision/base/ieee.h"

/* X(NAME, number). The numbers are those of FFmpeg's blend, as an option may be given as one. */
// clang-format off
#define LFV_BLEND_MODES(X) \
    X(NORMAL, 0) X(ADDITION, 1) X(AND, 2) X(AVERAGE, 3) X(DARKEN, 5) X(DIFFERENCE, 6) \
    X(GRAINEXTRACT, 7) X(DIVIDE, 8) X(LIGHTEN, 12) X(MULTIPLY, 13) X(OR, 15) X(SCREEN, 20) \
    X(SUBTRACT, 22) X(XOR, 24)
// clang-format on

#define LFV_BLEND_ENUMERATOR(name, number) LFV_BLEND_##name = (number),
enum LFVBlendMode {
    LFV_BLEND_MODES(LFV_BLEND_ENUMERATOR)
};

/** The level that a mode makes of a top and a bottom level, at full opacity. */
LFV_INLINE uint32_t lfv_blend(int mode, uint32_t top, uint32_t bottom, uint32_t max_value)
{
    const int difference = (int)top - (int)bottom;

    /* The product of two 16-bit levels fits, as it is unsigned. */
    switch (mode) {
    case LFV_BLEND_ADDITION:
        return LFV_MIN(top + bottom, max_value);
    case LFV_BLEND_AND:
        return top & bottom;
    case LFV_BLEND_AVERAGE:
        return (top + bottom) / 2;
    case LFV_BLEND_DARKEN:
        return LFV_MIN(top, bottom);
    case LFV_BLEND_DIFFERENCE:
        return difference < 0 ? -difference : difference;
    case LFV_BLEND_GRAINEXTRACT:
        return LFV_CLIP(difference + (int)(max_value + 1) / 2, 0, (int)max_value);
    case LFV_BLEND_DIVIDE:
        return top >= bottom ? max_value : max_value * top / bottom;
    case LFV_BLEND_LIGHTEN:
        return LFV_MAX(top, bottom);
    case LFV_BLEND_MULTIPLY:
        return top * bottom / max_value;
    case LFV_BLEND_OR:
        return top | bottom;
    case LFV_BLEND_SCREEN:
        return max_value - (max_value - top) * (max_value - bottom) / max_value;
    case LFV_BLEND_SUBTRACT:
        return LFV_MAX(difference, 0);
    case LFV_BLEND_XOR:
        return top ^ bottom;
    default:
        return top;
    }
}

/**
 * Applies an opacity to what lfv_blend() gave. The normal mode fades from the bottom level, and
 * the others from the top one. Each step rounds to float, which gives the bytes of FFmpeg's blend.
 */
LFV_INLINE uint32_t lfv_blend_fade(int mode, uint32_t top, uint32_t bottom, uint32_t blended,
                                   float opacity)
{
    const int normal = mode == LFV_BLEND_NORMAL;
    const float base = normal ? (float)bottom * (1 - opacity) : (float)top;
    const float step = (float)((int)blended - (normal ? 0 : (int)top));

    return (uint32_t)(base + step * opacity);
}

#endif /* LFV_VISION_BLEND_MODES_H */
