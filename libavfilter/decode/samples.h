/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames spread evenly over a video, or the one frame of a picture. */

#ifndef LFV_FILTER_DECODE_SAMPLES_H
#define LFV_FILTER_DECODE_SAMPLES_H

#include "libavfilter/avfilter.h"

/** @param most how many frames will come, at most; the callee may change the frame */
typedef int LFVTakeSample(void *opaque, AVFrame *frame, int most);

/**
 * Calls take for at least one frame and at most count, upright and cropped as decode gives them.
 * It logs why it fails. Which frames are taken depends on nothing but the file.
 * @param must_be_exact refuses a codec that always changes levels, such as JPEG
 */
int ff_lfv_sample_video(AVFilterContext *log, const char *filename, int count, int must_be_exact,
                        LFVTakeSample *take, void *opaque);

#endif /* LFV_FILTER_DECODE_SAMPLES_H */
