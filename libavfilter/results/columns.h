/*
 * The columns of a result. The record, the CSV, JSON, the metadata and Python all come from the one
 * table in columns.c.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_COLUMNS_H
#define LFV_FILTER_RESULTS_COLUMNS_H

#include "vision/base/result.h"

#define LFV_MAX_COLUMNS 64

/** What decides the columns that a result has. */
enum LFVTrait {
    /* A result has one of these, by its kind. */
    LFV_TRAIT_CENTROID = 1 << LFV_KIND_CENTROID,
    LFV_TRAIT_BLOBS = 1 << LFV_KIND_BLOBS,
    LFV_TRAIT_TRANSFORM = 1 << LFV_KIND_TRANSFORM,
    LFV_TRAIT_FLOW = 1 << LFV_KIND_FLOW,
    LFV_TRAIT_CORNERS = 1 << LFV_KIND_CORNERS,
    LFV_TRAIT_KINDS = (1 << LFV_NB_KINDS) - 2,

    /* These add columns to its text. */
    LFV_TRAIT_REGIONS = 1 << 8,
    LFV_TRAIT_REGIONS_LAST = 1 << 9, ///< in its place, for the kinds that have no areas
    LFV_TRAIT_MERGED = 1 << 10,
    LFV_TRAIT_SHAPE = 1 << 11,
    LFV_TRAIT_INTENSITY = 1 << 12,
    LFV_TRAIT_SCORES = 1 << 13,
    LFV_TRAIT_MATRIX = 1 << 14,

    LFV_TRAIT_OUTLINE = 1 << 15,
    LFV_TRAIT_FLOATS = 1 << 16,
    LFV_TRAIT_FLOAT_INTENSITY = 1 << 17,
};

/** Where columns go. */
enum LFVMedium {
    LFV_IN_TEXT,
    LFV_IN_RECORD,
    LFV_NB_MEDIA,
};

/** How a real number is printed. NaN is always left empty. */
enum LFVStyle {
    LFV_STYLE_PLAIN,  ///< four decimals
    LFV_STYLE_TIME,   ///< six
    LFV_STYLE_FACTOR, ///< eight, for what multiplies a coordinate
    LFV_STYLE_LEVEL,  ///< as few as it needs
    LFV_STYLE_AXIS,   ///< four, in degrees above -90 and up to 90
    LFV_STYLE_FLOAT,  ///< nine digits, which tell any two floats apart
};

/** When a column has a value in text. */
enum LFVPresence {
    LFV_ALWAYS,
    LFV_IF_FOUND,
    LFV_IF_INTENSITY_KNOWN,
};

/** The values of all columns, for one object of one frame. */
typedef struct LFVRow {
    int64_t frame;
    double pts_time; ///< NaN if the frame has none
    double threshold;
    double real_mass;
    int32_t found;
    uint32_t outline_first; ///< the place of its outline in a record
    LFVObject object;
    LFVFeatures features;
} LFVRow;

typedef struct LFVColumn {
    const char *name;
    const char *description; ///< NAME:TYPE, as a record has it
    char type;               ///< i, u or f: a signed, an unsigned or a real number
    int size;                ///< in bytes
    size_t offset;           ///< in an LFVRow
    /** For each medium: a result has the column there if it has any of these traits. */
    unsigned traits[LFV_NB_MEDIA];
    enum LFVPresence presence;
    enum LFVStyle style;
    int replaces; ///< it takes the place of the column before it, and is listed only with that
} LFVColumn;

typedef struct LFVColumns {
    const LFVColumn *list[LFV_MAX_COLUMNS];
    int count;
} LFVColumns;

/** In text, the first columns are those of the frame, and not of the object. */
#define LFV_FRAME_COLUMNS 2

unsigned ff_lfv_traits(const LFVResult *result);

/** Lists the columns that results with these traits have, in order. */
void ff_lfv_list_columns(LFVColumns *columns, unsigned traits, enum LFVMedium medium);

/** Whether a column of text holds a whole number in every row of such results. */
int ff_lfv_is_always_whole(const LFVColumn *column, unsigned traits);

/** A centroid has its row, or one for each region, even if nothing was found. */
static inline int ff_lfv_count_rows(const LFVResult *result)
{
    return result->kind == LFV_KIND_CENTROID ? LFV_MAX(result->nb_regions, 1) : result->nb_objects;
}

static inline const LFVObject *ff_lfv_objects_of_rows(const LFVResult *result)
{
    return result->regions ? result->regions : result->objects;
}

/**
 * Sets all of a row but its frame, its time and the place of its outline.
 * @param object NULL for a centroid that was not found
 */
void ff_lfv_fill_row(LFVRow *row, const LFVResult *result, const LFVObject *object);

#endif /* LFV_FILTER_RESULTS_COLUMNS_H */
