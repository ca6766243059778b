/*
 * Turns the lists of vision/base/options.h into AVOptions.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_LIBAVFILTER_BASE_OPTIONS_H
#define LFV_LIBAVFILTER_BASE_OPTIONS_H

#include "libavutil/opt.h"

#define LFV_FIXED   (AV_OPT_FLAG_FILTERING_PARAM | AV_OPT_FLAG_VIDEO_PARAM)
#define LFV_RUNTIME (LFV_FIXED | AV_OPT_FLAG_RUNTIME_PARAM)

// clang-format off
/** The X that makes AVOptions. */
#define LFV_AVOPTION(kind, ...) LFV_AVROW_##kind(__VA_ARGS__),

#define LFV_AVROW_ENUM(name, help, field, preset, min, max, group, when) \
    { name, help, OFFSET(field), AV_OPT_TYPE_INT, { .i64 = (preset) }, min, max, LFV_##when, .unit = (group) }
#define LFV_AVROW_INT(name, help, field, preset, min, max, when) \
    { name, help, OFFSET(field), AV_OPT_TYPE_INT, { .i64 = (preset) }, min, max, LFV_##when }
#define LFV_AVROW_DOUBLE(name, help, field, preset, min, max, when) \
    { name, help, OFFSET(field), AV_OPT_TYPE_DOUBLE, { .dbl = (preset) }, min, max, LFV_##when }
#define LFV_AVROW_BOOL(name, help, field, preset, when) \
    { name, help, OFFSET(field), AV_OPT_TYPE_BOOL, { .i64 = (preset) }, 0, 1, LFV_##when }
#define LFV_AVROW_STRING(name, help, field, preset, when) \
    { name, help, OFFSET(field), AV_OPT_TYPE_STRING, { .str = (preset) }, 0, 0, LFV_##when }
#define LFV_AVROW_CONST LFV_CONST

#define LFV_CONST(name, help, value, group) \
    { name, help, 0, AV_OPT_TYPE_CONST, { .i64 = (value) }, 0, 0, LFV_RUNTIME, .unit = (group) }
// clang-format on

#endif
