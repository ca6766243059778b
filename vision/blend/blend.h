/*
 * Blends a top picture, the first input, with a bottom one, sample by sample.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BLEND_BLEND_H
#define LFV_VISION_BLEND_BLEND_H

#include "vision/ops.h"
#include "modes.h"

typedef struct LFVBlendParams {
    int mode[4];               ///< by LFVComponent
    int all_mode;              ///< replaces those, unless it is negative
    const char *expression[5]; ///< of each component, and of all; refused
    double opacity[4];
    double all_opacity; ///< replaces those, unless it is 1
} LFVBlendParams;

/* In the order of FFmpeg's blend, since options may go unnamed. */
// clang-format off
#define LFV_BLEND_OPTIONS(X) \
    X(ENUM,   "c0_mode",     "mode of component 0",                 mode[0], 0, 0, LFV_BLEND_XOR, "mode", RUNTIME) \
    X(ENUM,   "c1_mode",     "mode of component 1",                 mode[1], 0, 0, LFV_BLEND_XOR, "mode", RUNTIME) \
    X(ENUM,   "c2_mode",     "mode of component 2",                 mode[2], 0, 0, LFV_BLEND_XOR, "mode", RUNTIME) \
    X(ENUM,   "c3_mode",     "mode of component 3",                 mode[3], 0, 0, LFV_BLEND_XOR, "mode", RUNTIME) \
    X(ENUM,   "all_mode",    "mode of all components",              all_mode, -1, -1, LFV_BLEND_XOR, "mode", RUNTIME) \
    X(CONST,  "addition",       "top + bottom",                     LFV_BLEND_ADDITION, "mode") \
    X(CONST,  "and",            "bitwise",                          LFV_BLEND_AND, "mode") \
    X(CONST,  "average",        "(top + bottom) / 2",               LFV_BLEND_AVERAGE, "mode") \
    X(CONST,  "darken",         "the lower level",                  LFV_BLEND_DARKEN, "mode") \
    X(CONST,  "difference",     "|top - bottom|",                   LFV_BLEND_DIFFERENCE, "mode") \
    X(CONST,  "difference128",  "as grainextract",                  LFV_BLEND_GRAINEXTRACT, "mode") \
    X(CONST,  "divide",         "top / bottom",                     LFV_BLEND_DIVIDE, "mode") \
    X(CONST,  "grainextract",   "top - bottom + half the range",    LFV_BLEND_GRAINEXTRACT, "mode") \
    X(CONST,  "lighten",        "the higher level",                 LFV_BLEND_LIGHTEN, "mode") \
    X(CONST,  "multiply",       "top * bottom",                     LFV_BLEND_MULTIPLY, "mode") \
    X(CONST,  "normal",         "top",                              LFV_BLEND_NORMAL, "mode") \
    X(CONST,  "or",             "bitwise",                          LFV_BLEND_OR, "mode") \
    X(CONST,  "screen",         "multiply, on the negatives",       LFV_BLEND_SCREEN, "mode") \
    X(CONST,  "subtract",       "top - bottom",                     LFV_BLEND_SUBTRACT, "mode") \
    X(CONST,  "xor",            "bitwise",                          LFV_BLEND_XOR, "mode") \
    X(STRING, "c0_expr",     "not supported",                       expression[0], NULL, RUNTIME) \
    X(STRING, "c1_expr",     "not supported",                       expression[1], NULL, RUNTIME) \
    X(STRING, "c2_expr",     "not supported",                       expression[2], NULL, RUNTIME) \
    X(STRING, "c3_expr",     "not supported",                       expression[3], NULL, RUNTIME) \
    X(STRING, "all_expr",    "not supported",                       expression[4], NULL, RUNTIME) \
    X(DOUBLE, "c0_opacity",  "opacity of component 0",              opacity[0], 1, 0, 1, RUNTIME) \
    X(DOUBLE, "c1_opacity",  "opacity of component 1",              opacity[1], 1, 0, 1, RUNTIME) \
    X(DOUBLE, "c2_opacity",  "opacity of component 2",              opacity[2], 1, 0, 1, RUNTIME) \
    X(DOUBLE, "c3_opacity",  "opacity of component 3",              opacity[3], 1, 0, 1, RUNTIME) \
    X(DOUBLE, "all_opacity", "opacity of all components",           all_opacity, 1, 0, 1, RUNTIME)
// clang-format on

/** By LFVComponent. */
typedef struct LFVBlendPlan {
    int mode[4];
    float opacity[4];
} LFVBlendPlan;

#endif /* LFV_VISION_BLEND_BLEND_H */
