/*
 * The table of columns.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "columns.h"

#define NONE        0
#define EVERY       LFV_TRAIT_KINDS
#define CENTROID    LFV_TRAIT_CENTROID
#define BLOBS       LFV_TRAIT_BLOBS
#define TRANSFORM   LFV_TRAIT_TRANSFORM
#define FLOW        LFV_TRAIT_FLOW
#define CORNERS     LFV_TRAIT_CORNERS
#define AREAS       (CENTROID | BLOBS)
#define PLACES      (EVERY & ~TRANSFORM)
#define SCORED      (LFV_TRAIT_SCORES | TRANSFORM | FLOW)
#define MATRIX      LFV_TRAIT_MATRIX
#define LAST_REGION LFV_TRAIT_REGIONS_LAST
#define REGIONS     LFV_TRAIT_REGIONS
#define MERGED      LFV_TRAIT_MERGED
#define SHAPE       LFV_TRAIT_SHAPE
#define OUTLINE     LFV_TRAIT_OUTLINE
#define INTENSITY   LFV_TRAIT_INTENSITY
#define FLOATS      LFV_TRAIT_FLOATS
#define FLOATS_2ND  LFV_TRAIT_FLOAT_INTENSITY

// clang-format off
/* It does not compile unless the member has that size. */
#define SIZE_OF(member, size) sizeof(char[sizeof(((LFVRow *)NULL)->member) == (size) ? (size) : -1])

#define COLUMN(owner, name, type, size, in_text, in_record, presence, style)                  \
    { #name, #name ":" #type #size, #type[0], SIZE_OF(owner name, size),                      \
      offsetof(LFVRow, owner name), { in_text, in_record }, LFV_##presence, LFV_STYLE_##style }

/* One that is both in text and in records, and whose member of the object has any name. */
#define MOTION(name, member, type, size, traits, style)                        \
    { #name, #name ":" #type #size, #type[0], SIZE_OF(object.member, size),    \
      offsetof(LFVRow, object.member), { traits, traits }, LFV_ALWAYS, LFV_STYLE_##style }

/* In text, a float picture gives the column before this one a real number, from that member. */
#define IN_FLOAT_UNITS(name, member, traits)                                      \
    { #name, NULL, 'f', SIZE_OF(member, 8), offsetof(LFVRow, member), { traits }, \
      LFV_ALWAYS, LFV_STYLE_FLOAT, .replaces = 1 }

/* Users read stats files by position too, so a new column of text goes after the present ones. */
static const LFVColumn table[] = {
    /*                name            type   in text    in a record      in text: when       and how */
    COLUMN(,          frame,          i,  8, EVERY,     NONE,            ALWAYS,             PLAIN),
    COLUMN(,          pts_time,       f,  8, EVERY,     NONE,            ALWAYS,             TIME),
    COLUMN(,          found,          i,  4, CENTROID,  NONE,            ALWAYS,             PLAIN),
    COLUMN(object.,   id,             i,  8, BLOBS,     AREAS,           ALWAYS,             PLAIN),
    MOTION(id, id, i, 8, CORNERS, PLAIN),
    COLUMN(object.,   x,              f,  8, PLACES,    PLACES,          IF_FOUND,           PLAIN),
    COLUMN(object.,   y,              f,  8, PLACES,    PLACES,          IF_FOUND,           PLAIN),
    COLUMN(object.,   area,           u,  8, AREAS,     AREAS,           ALWAYS,             PLAIN),
    COLUMN(object.,   mass,           u,  8, AREAS,     AREAS,           ALWAYS,             PLAIN),
    IN_FLOAT_UNITS(mass, real_mass, FLOATS),
    COLUMN(object.,   x1,             i,  4, AREAS,     AREAS,           IF_FOUND,           PLAIN),
    COLUMN(object.,   y1,             i,  4, AREAS,     AREAS,           IF_FOUND,           PLAIN),
    COLUMN(object.,   x2,             i,  4, AREAS,     AREAS,           IF_FOUND,           PLAIN),
    COLUMN(object.,   y2,             i,  4, AREAS,     AREAS,           IF_FOUND,           PLAIN),
    COLUMN(object.,   angle,          f,  8, AREAS,     AREAS,           IF_FOUND,           AXIS),
    COLUMN(object.,   major,          f,  8, AREAS,     AREAS,           IF_FOUND,           PLAIN),
    COLUMN(object.,   minor,          f,  8, AREAS,     AREAS,           IF_FOUND,           PLAIN),
    COLUMN(object.,   m10,            i,  8, NONE,      AREAS,           ALWAYS,             PLAIN),
    COLUMN(object.,   m01,            i,  8, NONE,      AREAS,           ALWAYS,             PLAIN),
    COLUMN(object.,   m20,            i, 16, NONE,      AREAS,           ALWAYS,             PLAIN),
    COLUMN(object.,   m11,            i, 16, NONE,      AREAS,           ALWAYS,             PLAIN),
    COLUMN(object.,   m02,            i, 16, NONE,      AREAS,           ALWAYS,             PLAIN),
    COLUMN(object.,   peak_x,         i,  4, CENTROID,  CENTROID,        IF_FOUND,           PLAIN),
    COLUMN(object.,   peak_y,         i,  4, CENTROID,  CENTROID,        IF_FOUND,           PLAIN),
    COLUMN(,          threshold,      f,  8, CENTROID,  NONE,            ALWAYS,             LEVEL),
    IN_FLOAT_UNITS(threshold, threshold, FLOATS),
    COLUMN(object.,   region,         i,  4, REGIONS,   REGIONS,         ALWAYS,             PLAIN),
    COLUMN(object.,   merged,         i,  4, MERGED,    MERGED,          ALWAYS,             PLAIN),
    COLUMN(features., perimeter,      f,  8, SHAPE,     SHAPE,           ALWAYS,             PLAIN),
    COLUMN(features., hull_area,      f,  8, SHAPE,     SHAPE,           ALWAYS,             PLAIN),
    COLUMN(features., min,            u,  4, INTENSITY, INTENSITY,       IF_INTENSITY_KNOWN, PLAIN),
    IN_FLOAT_UNITS(min, features.real_min, FLOATS_2ND),
    COLUMN(features., mean,           f,  8, INTENSITY, INTENSITY,       IF_INTENSITY_KNOWN, PLAIN),
    IN_FLOAT_UNITS(mean, features.mean, FLOATS_2ND),
    COLUMN(features., max,            u,  4, INTENSITY, INTENSITY,       IF_INTENSITY_KNOWN, PLAIN),
    IN_FLOAT_UNITS(max, features.real_max, FLOATS_2ND),
    COLUMN(features., skew,           f,  8, SHAPE,     SHAPE,           ALWAYS,             PLAIN),
    MOTION(found,  is_valid,  i, 4, TRANSFORM,   PLAIN),
    MOTION(dx,     moved.dx,  f, 8, TRANSFORM,   PLAIN),
    MOTION(dy,     moved.dy,  f, 8, TRANSFORM,   PLAIN),
    MOTION(u,      moved.dx,  f, 8, FLOW,        PLAIN),
    MOTION(v,      moved.dy,  f, 8, FLOW,        PLAIN),
    MOTION(score,  score,     f, 8, SCORED,      PLAIN),
    MOTION(valid,  is_valid,  i, 4, FLOW,        PLAIN),
    MOTION(m11,    moved.m11, f, 8, MATRIX,      FACTOR),
    MOTION(m12,    moved.m12, f, 8, MATRIX,      FACTOR),
    MOTION(m21,    moved.m21, f, 8, MATRIX,      FACTOR),
    MOTION(m22,    moved.m22, f, 8, MATRIX,      FACTOR),
    MOTION(strength, score,   f, 8, CORNERS,     PLAIN),
    MOTION(region, region,    i, 4, LAST_REGION, PLAIN),
    COLUMN(,          real_mass,      f,  8, NONE,      FLOATS,          ALWAYS,             FLOAT),
    COLUMN(features., real_min,       f,  8, NONE,      FLOATS_2ND,      ALWAYS,             FLOAT),
    COLUMN(features., real_max,       f,  8, NONE,      FLOATS_2ND,      ALWAYS,             FLOAT),
    COLUMN(features., outline_length, u,  4, NONE,      SHAPE | OUTLINE, ALWAYS,             PLAIN),
    COLUMN(,          outline_first,  u,  4, NONE,      OUTLINE,         ALWAYS,             PLAIN),
};
// clang-format on

_Static_assert(LFV_COUNT(table) <= LFV_MAX_COLUMNS, "a list has room for all columns");

unsigned ff_lfv_traits(const LFVResult *result)
{
    const unsigned regions = lfv_has_areas(result->kind) ? REGIONS : LAST_REGION;

    return 1 << result->kind | (result->has_scores ? LFV_TRAIT_SCORES : 0) |
           (result->has_matrix ? MATRIX : 0) | (result->has_regions ? regions : 0) |
           (result->has_merged ? MERGED : 0) | (result->features & LFV_FEATURE_SHAPE ? SHAPE : 0) |
           (result->features & LFV_FEATURE_OUTLINE ? OUTLINE : 0) |
           (result->features & LFV_FEATURE_INTENSITY ? INTENSITY : 0) |
           (result->depth == LFV_FLOAT_DEPTH ? FLOATS : 0) |
           (result->has_real_intensity ? FLOATS_2ND : 0);
}

void ff_lfv_list_columns(LFVColumns *columns, unsigned traits, enum LFVMedium medium)
{
    columns->count = 0;
    for (const LFVColumn *column = table; column < table + LFV_COUNT(table); column++) {
        if (!(column->traits[medium] & traits))
            continue;
        if (!column->replaces)
            columns->list[columns->count++] = column;
        else if (column[-1].traits[medium] & traits)
            columns->list[columns->count - 1] = column;
    }
}

int ff_lfv_is_always_whole(const LFVColumn *column, unsigned traits)
{
    return column->type != 'f' &&
           (column->presence == LFV_ALWAYS || (column->presence == LFV_IF_FOUND && traits & BLOBS));
}

void ff_lfv_fill_row(LFVRow *row, const LFVResult *result, const LFVObject *object)
{
    row->threshold = result->threshold;
    row->found = object && (result->kind != LFV_KIND_CENTROID || object->mass);
    row->object = object ? *object : (LFVObject){ .area = result->area };
    row->real_mass = (double)row->object.mass * result->mass_unit;
    row->features = *lfv_object_features(&row->object);
}
