/*
 * Options are declared once, in a list beside the parameters that they set. The list gives both the
 * table that a task is checked against and, in libavfilter/base/options.h, the filter's AVOptions.
 *
 *     X(INT or DOUBLE, name, help, field, default, min, max, RUNTIME or FIXED)
 *     X(BOOL or STRING, name, help, field, default, RUNTIME or FIXED)
 *     X(ENUM, name, help, field, default, min, max, unit, RUNTIME or FIXED)
 *     X(CONST, name, help, value, unit)
 *
 * An ENUM holds its default or a CONST of its unit. A command can change a RUNTIME option.
 * The file that expands a list defines OFFSET(field).
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BASE_OPTIONS_H
#define LFV_VISION_BASE_OPTIONS_H

#include "border.h"
#include "error.h"

typedef struct LFVOption {
    const char *name; ///< NULL ends a table
    enum {
        LFV_OPTION_INT,
        LFV_OPTION_DOUBLE,
        LFV_OPTION_STRING,
        LFV_OPTION_CONST
    } type;
    size_t offset;
    double preset, min, max; ///< a CONST's value is its preset
    const char *unit;
    const char *preset_text;
} LFVOption;

/** Sets each option of the table to its default. */
void lfv_options_default(const LFVOption *options, void *params);

/** Fails if a number is outside its range, or is none of its unit's values. */
int lfv_options_check(const LFVOption *options, const void *params, LFVError *err);

// clang-format off
/** The X that makes a table of LFVOption. */
#define LFV_OPTION(kind, ...) LFV_ROW_##kind(__VA_ARGS__),
#define LFV_OPTION_TABLE(...) (const LFVOption[]){ __VA_ARGS__ { 0 } }

#define LFV_ROW_ENUM(name, help, field, preset, min, max, unit, when) { name, LFV_OPTION_INT, OFFSET(field), preset, min, max, unit }
#define LFV_ROW_INT(name, help, field, preset, min, max, when)        { name, LFV_OPTION_INT, OFFSET(field), preset, min, max }
#define LFV_ROW_DOUBLE(name, help, field, preset, min, max, when)     { name, LFV_OPTION_DOUBLE, OFFSET(field), preset, min, max }
#define LFV_ROW_BOOL(name, help, field, preset, when)                 { name, LFV_OPTION_INT, OFFSET(field), preset, 0, 1 }
#define LFV_ROW_STRING(name, help, field, preset, when)               { name, LFV_OPTION_STRING, OFFSET(field), .preset_text = (preset) }
#define LFV_ROW_CONST(name, help, value, unit)                        { name, LFV_OPTION_CONST, 0, value, 0, 0, unit }

#define LFV_BORDER_OPTION(X, preset, last, when) \
    X(ENUM,  "border",    "what lies outside the picture", border, preset, 0, last, "border", when) \
    X(CONST, "mirror",    "c b | a b c",           LFV_BORDER_MIRROR,    "border") \
    X(CONST, "reflect",   "b a | a b c",           LFV_BORDER_REFLECT,   "border") \
    X(CONST, "replicate", "a a | a b c",           LFV_BORDER_REPLICATE, "border") \
    X(CONST, "wrap",      "b c | a b c",           LFV_BORDER_WRAP,      "border") \
    X(CONST, "zero",      "0, and neutral chroma", LFV_BORDER_ZERO,      "border")

#define LFV_PLANES_OPTION(X, preset) \
    X(INT, "planes", "the planes to filter", planes, preset, 0, 15, RUNTIME)
// clang-format on

#endif
