/*
 * Gives float pictures to an operation on levels, and puts its results into their units.
 *
 *     floats -> range -> the operation's fit_scale() -> quantize -> the operation -> dequantize
 *
 * The scale is chosen on the host, so each job is finished before the next one starts.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_FLOATS_FLOATS_H
#define LFV_VISION_FLOATS_FLOATS_H

#include "vision/base/result.h"
#include "vision/base/task.h"
#include "scale.h"

/** How an operation is to see one float picture. */
typedef struct LFVFit {
    LFVScale scale;
    double mass_unit; ///< what a mass of 1 in the result stands for
    /** The threshold as it was given. If NaN, the operation finds one, from threshold_zero up. */
    double threshold, threshold_zero;
    int weighs_values; ///< each pixel that passes weighs its value
} LFVFit;

/** The operation that takes the place of one with floats, if an input is float. */
typedef struct LFVFloats {
    LFVOp op;
    const LFVOp *on_levels;
    /** Chooses the scale for the first input, and brings the options of the task to that. */
    int (*fit_scale)(LFVTask *task, LFVFit *fit, const LFVValueRange *range);
    /** The bits of a level; optional, for 16. */
    int (*choose_depth)(const void *params);
    int writes_levels; ///< its output is not to be turned into floats
} LFVFloats;

int lfv_floats_plan(LFVTask *task, const void *params);
int lfv_floats_prepare(LFVTask *task);
int lfv_floats_conduct(LFVTask *task, const LFVJob *job);

/** The value of LFVOp.for_floats. The arguments after the name are further members of LFVFloats. */
#define LFV_FOR_FLOATS(id, ...)                     \
    &(const LFVFloats)                              \
    {                                               \
        .op = { .name = #id,                        \
                .options = LFV_OPTION_TABLE(),      \
                .plan_size = sizeof(LFVFloatsPlan), \
                .plan = lfv_floats_plan,            \
                .prepare = lfv_floats_prepare,      \
                .conduct = lfv_floats_conduct },    \
        .on_levels = &lfv_op_##id, __VA_ARGS__      \
    }

typedef struct LFVFloatsPlan {
    struct LFVFloatInput {
        LFVTask *range, *quantize; ///< NULL for an input of integers
        LFVImage levels;
    } in[LFV_MAX_INPUTS];
    LFVTask *operation;
    LFVTask *dequantize; ///< NULL unless the output is float
    LFVImage output;
} LFVFloatsPlan;

/**
 * A scale of 16 bits on which low and high fit, with level 0 for what is missing and 65535 to
 * spare. Its step is a power of two, so that whole numbers and simple fractions stay exact.
 */
LFVScale lfv_scale_between(double low, double high);

/** Adds a cut, and returns the level above which values pass that threshold. */
int lfv_scale_cut(LFVScale *scale, double threshold);

/** For what takes the mean of a neighbourhood: fails if the picture has NaN or infinity. */
int lfv_check_is_complete(LFVTask *task, const LFVValueRange *range, const char *user);

#endif /* LFV_VISION_FLOATS_FLOATS_H */
