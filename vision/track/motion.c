/*
 * Where an object is expected.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "motion.h"
#include "nearest.h"

/* The share of the last step in each model's velocity. */
static const double responses[LFV_NB_MODELS] = { [LFV_MODEL_SMOOTH] = 0.3, [LFV_MODEL_LAST] = 1 };

#define FADING         0.95 /* of a miss, for each later one; of the scene's, for each frame */
#define CHANCE         3.0 /* standard errors by which a track may differ from the scene by chance */
#define DOUBT          25.0 /* in a model that misses by twice as much as the best */
#define LEAST_VARIANCE 1.0  /* outlines flicker, so no position is known to better than a pixel */

static void take_in_misses(LFVScene *scene)
{
    for (int model = 0; model < LFV_NB_MODELS; model++) {
        LFVMisses *all = &scene->misses[model], *fresh = &scene->new_misses[model];

        if (fresh->weight)
            *all =
                (LFVMisses){ FADING * all->sum + fresh->sum, FADING * all->weight + fresh->weight };
        *fresh = (LFVMisses){ 0 };
    }
}

static double usual_miss(const LFVScene *scene, int model)
{
    const LFVMisses *all = &scene->misses[scene->misses[model].weight ? model : LFV_MODEL_STILL];

    return LEAST_VARIANCE +
           (all->weight ? all->sum / all->weight : scene->max_distance * scene->max_distance / 9);
}

void lfv_scene_advance(LFVScene *scene, double stamp, int64_t frames)
{
    const double measured = scene->interval ? stamp - scene->stamp : NAN;
    const double each = measured / (double)frames;

    take_in_misses(scene);
    for (int model = 0; model < LFV_NB_MODELS; model++)
        scene->usual_miss[model] = usual_miss(scene, model);
    if (!scene->interval)
        scene->interval = 1;
    else if (each > 0 && !scene->misses[LFV_MODEL_STILL].weight)
        scene->interval = each;
    else if (each > 0) /* A pause in the recording must not pass for the frame rate. */
        scene->interval = 0.9 * scene->interval + 0.1 * fmin(each, 2 * scene->interval);
    scene->time += each > 0 ? measured : scene->interval * (double)frames;
    scene->stamp = stamp;
}

/*
 * A track goes by the scene's mean, which is far less noisy than its own, until it has shown that
 * it differs. That is shrinkage after James and Stein.
 */
static double expected_miss(const LFVMotion *motion, const LFVScene *scene, int model)
{
    const LFVMisses *own = &motion->misses[model];
    const double usual = scene->usual_miss[model];
    double mean, shown, by_chance;

    if (!own->weight)
        return usual;
    mean = own->sum / own->weight + LEAST_VARIANCE;
    shown = own->weight * (mean - usual) * (mean - usual);
    by_chance = CHANCE * CHANCE * mean * usual;
    return shown > by_chance ? mean + (usual - mean) / (shown / by_chance) : usual;
}

static LFVPoint expected_place(const LFVMotion *motion, const LFVScene *scene, int model)
{
    const double elapsed = scene->time - motion->time;

    return (LFVPoint){ motion->position.x + motion->velocity[model].x * elapsed,
                       motion->position.y + motion->velocity[model].y * elapsed };
}

static double steps_since(const LFVMotion *motion, const LFVScene *scene)
{
    const double steps = (scene->time - motion->time) / scene->interval;

    return steps > 1 ? steps : 1;
}

/* A random walk spreads with the time, and the error of a velocity with its square. */
static double spread(double steps, int model)
{
    return model == LFV_MODEL_STILL ? steps : steps * steps;
}

static int applies(const LFVMotion *motion, const LFVScene *scene, int model)
{
    if (motion->sightings < 2 || scene->motion == LFV_MOTION_NONE)
        return model == LFV_MODEL_STILL;
    return model != LFV_MODEL_STILL || scene->motion == LFV_MOTION_AUTO;
}

int lfv_motion_forecast(LFVForecast *forecasts, const LFVMotion *motion, const LFVScene *scene)
{
    const double steps = steps_since(motion, scene);
    double misses[LFV_NB_MODELS];
    int order[LFV_NB_MODELS], count = 0;

    for (int model = 0; model < LFV_NB_MODELS; model++) {
        int i = count;

        if (!applies(motion, scene, model))
            continue;
        misses[model] = expected_miss(motion, scene, model);
        for (count++; i && misses[order[i - 1]] >= misses[model]; i--)
            order[i] = order[i - 1];
        order[i] = model;
    }
    for (int i = 0; i < count; i++) {
        const int model = order[i];

        forecasts[i] = (LFVForecast){ expected_place(motion, scene, model),
                                      misses[model] * spread(steps, model),
                                      i ? DOUBT * (misses[model] / misses[order[0]] - 1) : 0 };
    }
    return count;
}

LFVForecast lfv_motion_steady_forecast(const LFVMotion *motion, const LFVScene *scene)
{
    const int model = applies(motion, scene, LFV_MODEL_SMOOTH) ? LFV_MODEL_SMOOTH : LFV_MODEL_STILL;

    return (LFVForecast){ expected_place(motion, scene, model),
                          expected_miss(motion, scene, model) *
                              spread(steps_since(motion, scene), model) };
}

static void take_in_step(LFVMotion *motion, LFVScene *scene, LFVPoint position)
{
    const double elapsed = scene->time - motion->time, steps = steps_since(motion, scene);
    const LFVPoint last = { (position.x - motion->position.x) / elapsed,
                            (position.y - motion->position.y) / elapsed };

    for (int model = 0; model < LFV_NB_MODELS; model++) {
        const double response = model && motion->sightings == 1 ? 1 : responses[model];
        const double miss = lfv_squared_distance(position, expected_place(motion, scene, model)) /
                            spread(steps, model);
        LFVMisses *own = &motion->misses[model], *all = &scene->new_misses[model];
        LFVPoint *velocity = &motion->velocity[model];

        if (model == LFV_MODEL_STILL || motion->sightings > 1) {
            *own = (LFVMisses){ FADING * own->sum + miss, FADING * own->weight + 1 };
            *all = (LFVMisses){ all->sum + miss, all->weight + 1 };
        }
        velocity->x += response * (last.x - velocity->x);
        velocity->y += response * (last.y - velocity->y);
    }
}

void lfv_motion_observe(LFVMotion *motion, LFVScene *scene, const LFVObject *seen)
{
    const LFVPoint position = { seen->x, seen->y };

    if (motion->sightings && scene->time > motion->time)
        take_in_step(motion, scene, position);
    motion->position = position;
    motion->time = scene->time;
    motion->sightings++;
}

void lfv_motion_scale(LFVMotion *motion, double sx, double sy)
{
    motion->position =
        (LFVPoint){ (motion->position.x + 0.5) * sx - 0.5, (motion->position.y + 0.5) * sy - 0.5 };
    for (int model = 0; model < LFV_NB_MODELS; model++) {
        motion->velocity[model].x *= sx;
        motion->velocity[model].y *= sy;
        motion->misses[model].sum *= sx * sy;
    }
}
