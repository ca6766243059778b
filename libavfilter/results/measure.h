/*
 * What the measuring filters share: their options, and where their results go.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_MEASURE_H
#define LFV_FILTER_RESULTS_MEASURE_H

#include "vision/threshold/selection.h"
#include "base/filter.h"
#include "attached.h"
#include "columns.h"
#include "rows.h"
#include "series.h"
#include "tally.h"
#include "zones.h"

/** The start of the private context. The operation's parameters start with LFVSelectionParams. */
typedef struct LFVMeasureContext {
    LFVContext base;
    LFVSeriesOptions files;
    int bboxes;
    LFVAttachedRows attached;
    int rows_only;
    int projections;
    LFVZones regions, zones;
    int track;
    LFVTrackParams tracking;
    char *swap;
    LFVSwaps swaps;

    LFVStreamPlace place;
    LFVSeries *series;            ///< NULL before the first frame
    const char *objects, *limits; ///< see ff_lfv_list_init()
    int64_t left_out, untraced_frames;
    LFVTally tally;
} LFVMeasureContext;

int ff_lfv_measure_init(AVFilterContext *ctx);

/**
 * The same for a filter that lists objects, and can track them.
 * @param objects what messages and the option max_OBJECTS call them
 * @param limits  the options to raise if too many are found
 */
int ff_lfv_list_init(AVFilterContext *ctx, const char *objects, const char *limits);

/** Reads the regions and the zones, and warns of options that are unlikely to be meant. */
int ff_lfv_measure_check(AVFilterContext *ctx, void *priv, const LFVSpec *in);

/** Takes the series for a filter's first frame, unless that has been done. */
int ff_lfv_measure_begin(AVFilterContext *ctx, const AVFrame *frame);
int ff_lfv_measure_deliver(AVFilterContext *ctx, AVFrame *frame, const LFVResult *measured);
int ff_lfv_measure_finish(AVFilterContext *ctx);
void ff_lfv_measure_uninit(AVFilterContext *ctx);

// clang-format off
#define LFV_MEASURE(field) offsetof(LFVMeasureContext, field)

#define LFV_STATS_OPTIONS \
    { "stats_file", "write the results to this file (-: standard output)", LFV_MEASURE(files.stats_path), AV_OPT_TYPE_STRING, { .str = NULL }, 0, 0, LFV_FIXED }, \
    { "stats_format", "format of the stats file", LFV_MEASURE(files.stats_format), AV_OPT_TYPE_INT, { .i64 = LFV_STATS_BY_NAME }, LFV_STATS_BY_NAME, LFV_STATS_JSONL, LFV_FIXED, .unit = "stats_format" }, \
    LFV_CONST("auto",  "as the name of the file says",        LFV_STATS_BY_NAME, "stats_format"), \
    LFV_CONST("csv",   "a header, and a row for each object", LFV_STATS_CSV,   "stats_format"), \
    LFV_CONST("jsonl", "a JSON object for each frame",        LFV_STATS_JSONL, "stats_format"), \
    { "stats_mode", "what to do with a file that this process has written", LFV_MEASURE(files.anew), AV_OPT_TYPE_INT, { .i64 = 0 }, 0, 1, LFV_FIXED, .unit = "stats_mode" }, \
    LFV_CONST("continue", "go on with its rows, frame numbers and ids", 0, "stats_mode"), \
    LFV_CONST("new",      "start it again",                             1, "stats_mode")

#define LFV_REGIONS_OPTION \
    { "regions", "a picture whose levels number the regions (0: left out)", LFV_MEASURE(regions.file), AV_OPT_TYPE_STRING, { .str = NULL }, 0, 0, LFV_FIXED }

#define LFV_DELIVERY_OPTIONS \
    { "attach_rows", "put each frame's CSV in its metadata, as lavfi.rows", LFV_MEASURE(attached.as_text), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, LFV_FIXED }, \
    { "attach_table", "put the numbers of each frame's CSV in its side data", LFV_MEASURE(attached.as_table), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, LFV_FIXED }, \
    { "rows_only", "attach neither a record nor other metadata keys", LFV_MEASURE(rows_only), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, LFV_FIXED }, \
    { "async_depth", "frames that may be in flight on the GPU (0: automatic)", offsetof(LFVContext, async_depth), AV_OPT_TYPE_INT, { .i64 = 0 }, 0, LFV_MAX_DEPTH, LFV_FIXED }, \
    LFV_TIMING_OPTION

/* For a filter whose results have no areas. */
#define LFV_ROWS_OPTIONS LFV_STATS_OPTIONS, LFV_REGIONS_OPTION, LFV_DELIVERY_OPTIONS

#define LFV_MEASURE_OPTIONS \
    LFV_STATS_OPTIONS, \
    { "bboxes", "attach boxes, for drawbox", LFV_MEASURE(bboxes), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, LFV_RUNTIME }, \
    LFV_REGIONS_OPTION, \
    { "summary_file", "write each object's time and distance in each region to this file", LFV_MEASURE(files.summary_path), AV_OPT_TYPE_STRING, { .str = NULL }, 0, 0, LFV_FIXED }, \
    { "scale", "length of a pixel in the summary", LFV_MEASURE(files.summary.scale), AV_OPT_TYPE_DOUBLE, { .dbl = 1 }, 1e-9, 1e6, LFV_FIXED }, \
    { "min_step", "pixels that an object must move for a step in the summary", LFV_MEASURE(files.summary.min_step), AV_OPT_TYPE_DOUBLE, { .dbl = 1 }, 0, 2 * LFV_MAX_SIDE, LFV_FIXED }, \
    { "min_stay", "seconds that a visit to a region must last to be an entry", LFV_MEASURE(files.summary.min_stay), AV_OPT_TYPE_DOUBLE, { .dbl = 0.2 }, 0, 1e9, LFV_FIXED }, \
    { "summary_bin", "give the summary a row for each interval of this many seconds (0: one in all)", LFV_MEASURE(files.summary.bin), AV_OPT_TYPE_DOUBLE, { .dbl = 0 }, 0, 1e9, LFV_FIXED }, \
    LFV_DELIVERY_OPTIONS

#define LFV_TRACK_OPTIONS \
    { "track",        "keep each id with its object",         LFV_MEASURE(track),   AV_OPT_TYPE_BOOL, { .i64 = 0 },   0, 1, LFV_FIXED }, \
    { "max_distance", "how far an object may be from where it is expected, in pixels",    LFV_MEASURE(tracking.max_distance), AV_OPT_TYPE_DOUBLE, { .dbl = 50 }, 0, 2 * LFV_MAX_SIDE, LFV_RUNTIME }, \
    { "max_gap",      "frames that an object may be missing", LFV_MEASURE(tracking.max_gap),      AV_OPT_TYPE_INT,    { .i64 = 10 }, 0, LFV_MAX_GAP, LFV_RUNTIME }, \
    { "motion",       "where an object is expected",          LFV_MEASURE(tracking.motion),       AV_OPT_TYPE_INT,    { .i64 = LFV_MOTION_AUTO }, 0, LFV_MOTION_VELOCITY, LFV_RUNTIME, .unit = "motion" }, \
    LFV_CONST("auto",     "learn for each object which of the two fits",     LFV_MOTION_AUTO,     "motion"), \
    LFV_CONST("none",     "where it was",             LFV_MOTION_NONE,     "motion"), \
    LFV_CONST("velocity", "where its speed takes it", LFV_MOTION_VELOCITY, "motion"), \
    { "swap",         "exchange two ids from a frame on: FRAME ID ID|...", LFV_MEASURE(swap), AV_OPT_TYPE_STRING, { .str = NULL }, 0, 0, LFV_FIXED }, \
    { "zones",        "a picture whose levels give each object its region, and limit nothing", LFV_MEASURE(zones.file), AV_OPT_TYPE_STRING, { .str = NULL }, 0, 0, LFV_FIXED }, \
    { "min_frames",   "how often an object must be seen before it is reported",  LFV_MEASURE(tracking.min_frames),   AV_OPT_TYPE_INT,    { .i64 = 1 },  1, LFV_MAX_GAP, LFV_RUNTIME }
// clang-format on

#endif /* LFV_FILTER_RESULTS_MEASURE_H */
