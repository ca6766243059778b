/*
 * Gray pictures in memory, and the filters' own operations on them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_PICTURE_H
#define LFV_TOOLS_TRACK_PICTURE_H

#include <libavutil/frame.h>

#include "vision/base/task.h"
#include "options.h"

/** Of 8 or 16 bits. No bytes lie between its rows. */
typedef struct Picture {
    LFVSpec spec;
    LFVImage image;
    AVFrame *frame; ///< owns the pixels
} Picture;

/** It is black. */
Picture *picture_new(int w, int h, int depth);
Picture *picture_like(const Picture *model);

/** Copies a frame that is gray or gray16. */
Picture *picture_of_frame(const AVFrame *frame);
void picture_free(Picture **picture);

static inline int picture_area(const Picture *p)
{
    return p->spec.w * p->spec.h;
}

static inline int picture_max_value(const Picture *p)
{
    return lfv_max_value(&p->spec.fmt);
}

/** @param index y times the width, plus x */
static inline int picture_level(const Picture *p, int index)
{
    return (int)lfv_sample(p->spec.fmt.bytes, p->image.data[0], index);
}

static inline void picture_set(Picture *p, int index, int level)
{
    lfv_set_sample(p->spec.fmt.bytes, p->image.data[0], index, level);
}

/** A place outside the picture counts as the nearest inside. */
static inline int picture_at(const Picture *p, int x, int y)
{
    return picture_level(p,
                         av_clip(y, 0, p->spec.h - 1) * p->spec.w + av_clip(x, 0, p->spec.w - 1));
}

/** Copies a box that lies within both pictures, or without another fills it with a level. */
void picture_paint(Picture *canvas, Rectangle box, const Picture *from, int level);

/** The level that this share of the pixels does not exceed, by a sample of them. */
int picture_quantile(const Picture *picture, double share);

/** A task for one or two pictures like this one. The parameters must be valid. */
LFVTask *picture_task(const LFVOp *op, const void *params, const Picture *model);

/** Runs a task, and returns its picture, or NULL if it writes none. */
Picture *picture_run(LFVTask *task, const Picture *input, const Picture *second);

/** The same, for an operation that is used once. */
Picture *picture_apply(const LFVOp *op, const void *params, const Picture *input);

/** An opening, a closing or a dilation by a square. @param mode an LFVMorphMode */
Picture *picture_morphology(const Picture *input, int mode, int side);

/** Calls a slice once for each processor, without a task. */
void in_parallel(LFVSlice *slice, const void *argument);

/** Each pixel's median, minimum or maximum. @param statistic an LFVStatistic */
Picture *picture_statistic(Picture *const *pictures, int count, int statistic);

/** The value that this share of them does not exceed, or 0 if there are none. It sorts them. */
double quantile(double *values, int count, double share);

#endif /* LFV_TOOLS_TRACK_PICTURE_H */
