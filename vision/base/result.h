/*
 * What a measurement finds.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BASE_RESULT_H
#define LFV_VISION_BASE_RESULT_H

#include "common.h"

/* Second moments pass 2^64 on large 16-bit pictures. */
__extension__ typedef unsigned __int128 LFVWide;

#define LFV_FLOAT_DEPTH 32

enum LFVKind {
    LFV_KIND_CENTROID = 1,
    LFV_KIND_BLOBS,
    LFV_KIND_TRANSFORM, ///< one object, which says how the whole picture has moved
    LFV_KIND_FLOW,      ///< an object for each window, which says how that has moved
    LFV_KIND_CORNERS,   ///< points, whose score is their strength
    LFV_NB_KINDS,
};

typedef struct LFVPoint {
    double x, y;
} LFVPoint;

/** The pixels [x0, x1) of a row. */
typedef struct LFVRun {
    uint16_t x0, x1, y;
    uint16_t owner; ///< the number of its region, or the index of its object
} LFVRun;

enum LFVFeature {
    LFV_FEATURE_SHAPE = 1,
    LFV_FEATURE_OUTLINE = 2,
    LFV_FEATURE_INTENSITY = 4,
};

/** From the corner of its object's box, so that it moves with that. */
typedef struct LFVOutlinePoint {
    uint16_t x, y;
} LFVOutlinePoint;

/** What is measured of a blob only on request. A real that is not known is NaN. */
typedef struct LFVFeatures {
    double perimeter, hull_area, skew;
    double mean;
    uint32_t min, max;
    double real_min, real_max;      ///< in their place, if the result has_real_intensity
    uint32_t outline_length;        ///< 0 if it is not known
    const LFVOutlinePoint *outline; ///< NULL also if a record has left it out
} LFVFeatures;

/** A point p goes to M p + (dx, dy). Only a transform has the matrix M. */
typedef struct LFVMovement {
    double dx, dy;
    double m11, m12, m21, m22;
} LFVMovement;

typedef struct LFVObject {
    int64_t id;
    int32_t x1, y1, x2, y2; ///< inclusive
    uint64_t area;
    /* Sums of the weight, and of it times x, y, xx, xy, yy. Two's complement once moved. */
    uint64_t mass, m10, m01;
    const LFVFeatures *features; ///< NULL if the result has none, or if it shares a blob
    union {
        struct {
            LFVWide m20, m11, m02;
        };
        LFVMovement moved; ///< for the kinds that have no areas
    };
    double x, y, angle, major, minor;
    double score;
    int region; ///< its number, or 0
    union {
        int merged;   ///< it shares a blob with others
        int is_valid; ///< for the kinds that have no areas: the movement can be trusted
    };
    int peak_x, peak_y; ///< of a centroid
} LFVObject;

/** The finite values of a float picture. Without any, both ends are 0. */
typedef struct LFVValueRange {
    double lowest, highest;
    int has_missing; ///< a value is NaN or infinite
} LFVValueRange;

typedef struct LFVResult {
    int kind;
    int w, h;  ///< of the picture
    int depth; ///< LFV_FLOAT_DEPTH for floats
    double threshold;
    double mass_unit;            ///< for floats: what a mass of 1 stands for
    int has_real_intensity;      ///< the second input is float
    int tracked;                 ///< ids last from frame to frame
    int has_regions, has_merged; ///< those fields of the objects are in use
    int has_scores, has_matrix;  ///< the same: a blob's score, and a transform's matrix
    int has_arenas;              ///< the regions have walls
    int features;                ///< a mask of the LFVFeature that were asked for
    const struct LFVRoi *roi;    ///< NULL in a result that was read
    LFVObject *objects;
    int nb_objects;     ///< for a centroid, those that were found
    int64_t left_out;   ///< objects that passed the area limits but are not listed
    int must_be_whole;  ///< the user has not asked for any to be left out
    int is_excerpt;     ///< it was read from a record that has been cut to fit an encoder
    const LFVRun *runs; ///< of the objects, in any order; NULL unless asked for, or if too many
    int nb_runs;

    /* Of a centroid alone. */
    uint64_t area; ///< which may be above 0 with nothing found, if nothing weighs anything
    const LFVObject *regions; ///< each region's, found or not; NULL in a result that was read
    int nb_regions;
    const uint32_t *column_sums, *row_sums; ///< w and h of them, or NULL

    LFVValueRange range; ///< all that the operation range finds
} LFVResult;

/** Whether the objects of a kind are sets of pixels, with a box, an area and moments. */
static inline int lfv_has_areas(int kind)
{
    return kind == LFV_KIND_CENTROID || kind == LFV_KIND_BLOBS;
}

/** Whether they lie somewhere in the picture. */
static inline int lfv_has_places(int kind)
{
    return kind != LFV_KIND_TRANSFORM;
}

/** Adds a pixel to the sums and the box, but not to the area. x1 and y1 must start above any. */
static inline void lfv_object_add_pixel(LFVObject *o, int x, int y, uint64_t weight)
{
    o->mass += weight;
    o->m10 += weight * x;
    o->m01 += weight * y;
    o->m20 += (uint64_t)(weight * x * x);
    o->m11 += (uint64_t)(weight * x * y);
    o->m02 += (uint64_t)(weight * y * y);
    o->x1 = LFV_MIN(o->x1, x);
    o->y1 = LFV_MIN(o->y1, y);
    o->x2 = LFV_MAX(o->x2, x);
    o->y2 = LFV_MAX(o->y2, y);
}

/** The number of the region whose walls hold an object, or 0 if there are none. */
static inline int lfv_arena_of(const LFVResult *result, const LFVObject *object)
{
    return result->has_arenas ? object->region : 0;
}

/** The object's, or else a set in which nothing is known. */
const LFVFeatures *lfv_object_features(const LFVObject *object);

/** For qsort(), of uint64_t. */
int lfv_ascending(const void *a, const void *b);

/** Works out positions and axes from the sums. Without mass, a position is the box's centre. */
void lfv_objects_finish(LFVObject *objects, int count);

/** Adds (dx, dy) to every coordinate. */
void lfv_object_move(LFVObject *object, int dx, int dy);

/** The same, for all objects of any kind that has places. */
void lfv_result_move(LFVResult *result, int dx, int dy);

#endif /* LFV_VISION_BASE_RESULT_H */
