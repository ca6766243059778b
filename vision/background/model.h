/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A background from sample frames: a statistic of each pixel over all of them. */

#ifndef LFV_VISION_BACKGROUND_MODEL_H
#define LFV_VISION_BACKGROUND_MODEL_H

#include "vision/base/error.h"
#include "vision/base/image.h"

#define LFV_MAX_SAMPLES 1000
#define LFV_MAX_MEDIAN_BYTES \
    (4ll << 30) /* a median keeps two bytes for each pixel of each sample */

enum LFVStatistic {
    LFV_STATISTIC_MEDIAN,
    LFV_STATISTIC_MEAN,
    LFV_STATISTIC_MIN,
    LFV_STATISTIC_MAX,
};

typedef struct LFVBackgroundModel {
    int statistic;
    int depth, count;
    size_t pixels;
    uint32_t *values;  ///< one for each pixel
    uint16_t *samples; ///< of a median, one picture after another
} LFVBackgroundModel;

/** Makes room for so many pictures. The model must be freed even if this fails. */
int lfv_model_init(LFVBackgroundModel *model, int statistic, const LFVSpec *spec, int room,
                   LFVError *err);
void lfv_model_free(LFVBackgroundModel *model);

/** Takes the gray values of a picture of that size and depth. */
void lfv_model_add(LFVBackgroundModel *model, const LFVFormat *fmt, const LFVImage *image);

/** After at least one picture: turns the values into estimates, as in estimate.h. */
void lfv_model_finish(LFVBackgroundModel *model);

#endif /* LFV_VISION_BACKGROUND_MODEL_H */
