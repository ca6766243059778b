/*
 * Where an object is expected. Three models predict it side by side, and each remembers by how
 * much it has missed, so that a track learns whether it diffuses or swims.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_TRACK_MOTION_H
#define LFV_VISION_TRACK_MOTION_H

#include "vision/base/result.h"

enum LFVMotionOption {
    LFV_MOTION_AUTO,
    LFV_MOTION_NONE,
    LFV_MOTION_VELOCITY,
};

enum LFVModel {
    LFV_MODEL_STILL,  ///< where it was
    LFV_MODEL_SMOOTH, ///< on with its mean velocity of the last few steps
    LFV_MODEL_LAST,   ///< on with the velocity of its last step
    LFV_NB_MODELS,
};

/** A mean of squared misses, in which the older ones fade. */
typedef struct LFVMisses {
    double sum, weight;
} LFVMisses;

/** One object's. */
typedef struct LFVMotion {
    int64_t sightings;
    double time; ///< of position
    LFVPoint position;
    LFVPoint velocity[LFV_NB_MODELS];
    LFVMisses misses[LFV_NB_MODELS];
} LFVMotion;

/** What all objects have in common. It starts zeroed. */
typedef struct LFVScene {
    int motion;          ///< an LFVMotionOption
    double max_distance; ///< which is all that is known of misses before there are any
    double time;         ///< of this frame; it always rises
    double stamp;        ///< the same, as it was given
    double interval;     ///< the usual time between frames
    /** Of all objects, up to the last frame; a young track goes by these. */
    LFVMisses misses[LFV_NB_MODELS], new_misses[LFV_NB_MODELS];
    double usual_miss[LFV_NB_MODELS]; ///< the mean of those
} LFVScene;

typedef struct LFVForecast {
    LFVPoint place;
    double variance; ///< the squared distance from there that is to be expected
    double doubt;    ///< 0 for the model that has missed least, and more for the others
} LFVForecast;

/** Goes on by some frames. A stamp that is NaN, or does not rise, counts as the usual interval. */
void lfv_scene_advance(LFVScene *scene, double stamp, int64_t frames);

/** Gives the forecast of each model that applies, the best first, and returns their number. */
int lfv_motion_forecast(LFVForecast *forecasts, const LFVMotion *motion, const LFVScene *scene);

/** The forecast that one poor sighting upsets least, for objects that may overlap. */
LFVForecast lfv_motion_steady_forecast(const LFVMotion *motion, const LFVScene *scene);

/** Takes in a sighting in this frame. The motion of a new object starts zeroed. */
void lfv_motion_observe(LFVMotion *motion, LFVScene *scene, const LFVObject *seen);

/** Follows a change of the picture's size by these factors. */
void lfv_motion_scale(LFVMotion *motion, double sx, double sy);

#endif /* LFV_VISION_TRACK_MOTION_H */
