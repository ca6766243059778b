/*
 * Delivers a result: to the tracker, to the frame, and to the files.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/avassert.h"
#include "libavutil/avstring.h"
#include "libavutil/mem.h"

#include "libavcodec/lavfi-vision/assumed_time.h"
#include "handover.h"
#include "marks.h"
#include "measure.h"

static LFVSelectionParams *selection_of(void *priv)
{
    return (LFVSelectionParams *)((uint8_t *)priv + ((const LFVContext *)priv)->filter->params);
}

static int names_json(const char *path)
{
    const char *extension = path ? strrchr(path, '.') : NULL;

    return extension && av_match_name(extension, ".json,.jsonl,.ndjson");
}

av_cold int ff_lfv_measure_init(AVFilterContext *ctx)
{
    LFVSeriesOptions *files = &((LFVMeasureContext *)ctx->priv)->files;
    const int output = selection_of(ctx->priv)->output;
    LFVContext *s = ctx->priv;

    if (names_json(files->summary_path))
        av_log(ctx, AV_LOG_WARNING,
               "summary_file: '%s' will hold CSV, whatever its name suggests.\n",
               files->summary_path);
    if (files->stats_path && files->stats_format == LFV_STATS_BY_NAME)
        files->stats_format = names_json(files->stats_path) ? LFV_STATS_JSONL : LFV_STATS_CSV;
    s->writes_numbers = output == LFV_OUTPUT_LABELS;
    s->more_formats = output == LFV_OUTPUT_PICTURE || s->writes_numbers ? LFV_ONLY_FOR_GRAY : 0;
    return 0;
}

av_cold int ff_lfv_list_init(AVFilterContext *ctx, const char *objects, const char *limits)
{
    LFVMeasureContext *s = ctx->priv;
    LFVError err;
    const int ret =
        s->swap ? ff_lfv_report(ctx, lfv_swaps_parse(&s->swaps, s->swap, &err), &err) : 0;

    s->tracking.swaps = &s->swaps;
    s->objects = objects;
    s->limits = limits;
    s->track |= s->tracking.count || s->files.summary_path || s->swap;
    return ret < 0 ? ret : ff_lfv_measure_init(ctx);
}

int ff_lfv_measure_check(AVFilterContext *ctx, void *priv, const LFVSpec *in)
{
    const LFVMeasureContext *s = priv;
    LFVMeasureContext *own = ctx->priv;
    int ret;

    if (!s->base.task)
        ff_lfv_find_stream_place(&own->place, ctx);
    if (s->objects && !s->track) {
        ff_lfv_warn_if_set(ctx, "max_distance", "without track=1");
        ff_lfv_warn_if_set(ctx, "max_gap", "without track=1");
        ff_lfv_warn_if_set(ctx, "motion", "without track=1");
        ff_lfv_warn_if_set(ctx, "min_frames", "without track=1");
    }
    if (lfv_threshold_method(selection_of(priv)->threshold) != LFV_THRESHOLD_NOISE)
        ff_lfv_warn_if_set(ctx, "snr", "without threshold=noise");
    if (!s->files.stats_path)
        ff_lfv_warn_if_set(ctx, "stats_format", "without stats_file");
    if (!s->files.summary_path) {
        ff_lfv_warn_if_set(ctx, "scale", "without summary_file");
        ff_lfv_warn_if_set(ctx, "min_step", "without summary_file");
        ff_lfv_warn_if_set(ctx, "min_stay", "without summary_file");
        ff_lfv_warn_if_set(ctx, "summary_bin", "without summary_file");
    }
    if ((!s->base.task && (ret = ff_lfv_check_floats_are_kept(ctx)) < 0) ||
        (ret = ff_lfv_zones_read(ctx, &own->regions, "regions", in)) < 0)
        return ret;
    selection_of(priv)->roi.labels = own->regions.labels;
    return ff_lfv_zones_read(ctx, &own->zones, "zones", in);
}

static unsigned traits_of(const LFVMeasureContext *s)
{
    return ff_lfv_traits(s->base.task->result) | (s->tracking.count ? LFV_TRAIT_MERGED : 0) |
           (s->zones.file ? LFV_TRAIT_REGIONS : 0);
}

static int take_series(AVFilterContext *ctx, double time)
{
    LFVMeasureContext *s = ctx->priv;

    s->place.thread = pthread_self();
    s->place.time = time;
    return ff_lfv_take_series(ctx, &s->series, &s->files, traits_of(s), &s->place);
}

/* ffmpeg turns only software frames upright, so -hwaccel would change every position. */
static int check_orientation(AVFilterContext *ctx, const AVFrame *frame)
{
    const AVFrameSideData *sd = av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);
    const int32_t *matrix = sd && sd->size >= 9 * sizeof(*matrix) ? (const void *)sd->data : NULL;

    if (!matrix || (matrix[0] > 0 && matrix[4] > 0 && !matrix[1] && !matrix[3]) ||
        !ff_lfv_is_given_cuda_frames(ctx))
        return 0;
    av_log(
        ctx, AV_LOG_ERROR,
        "The frames are not upright, so positions would differ from those in a player. Read the "
        "file with decode_cuda, which turns them, or give -display_rotation 0 to measure them as "
        "they are stored.\n");
    return AVERROR(EINVAL);
}

/* A time stays an assumed one for as long as no filter has changed the steps between frames. */
static void check_time(AVFilterContext *ctx, const AVFrame *frame, double time)
{
    const LFVMeasureContext *s = ctx->priv;
    const AVDictionaryEntry *entry = av_dict_get(frame->metadata, LFV_ASSUMED_TIME_KEY, NULL, 0);
    const double shift =
        entry ? time - (double)strtoll(entry->value, NULL, 10) / LFV_ASSUMED_RATE : NAN;
    LFVSeries *series = s->series;
    const int is_assumed = series->frames > 1 && fabs(shift - series->time_shift) < 1e-6;

    series->time_shift = shift;
    if (!is_assumed || series->summary.is_untimed)
        return;
    series->summary.is_untimed = 1;
    if (s->files.summary_path ||
        (ctx->graph && ff_lfv_find_role(ctx->graph, LFV_TAKES_FROM_APPLICATION)))
        av_log(
            ctx, s->files.summary_path ? AV_LOG_WARNING : AV_LOG_INFO,
            "The input states no frame rate, so %d a second is assumed%s. Give the true one with "
            "decode's option rate, or with -framerate before -i.\n",
            LFV_ASSUMED_RATE,
            s->files.summary_path ? ", and the summary has no seconds or speeds" : "");
}

static int check_limits(AVFilterContext *ctx, const LFVResult *result, int64_t number)
{
    LFVMeasureContext *s = ctx->priv;

    if (result->left_out && result->must_be_whole) {
        av_log(ctx, AV_LOG_ERROR,
               "Frame %" PRId64 " has %" PRId64 " %s, and the limit is %d. Raise %s, or set max_%s "
               "to keep only the largest.\n",
               number, result->nb_objects + result->left_out, s->objects, result->nb_objects,
               s->limits, s->objects);
        return AVERROR(ERANGE);
    }
    if (s->tracking.count && !result->runs) {
        av_log(ctx, AV_LOG_ERROR,
               "Frame %" PRId64
               ": the blobs are too ragged to be shared among the objects of count. "
               "Blur the picture, or raise the threshold or min_area.\n",
               number);
        return AVERROR(ERANGE);
    }
    if (result->left_out)
        av_log(ctx, s->left_out ? AV_LOG_VERBOSE : AV_LOG_WARNING,
               "Frame %" PRId64 ": %" PRId64 " %s left out; raise max_%s or %s.\n", number,
               result->left_out, s->objects, s->objects, s->limits);
    s->left_out += result->left_out;
    if (result->features & (LFV_FEATURE_SHAPE | LFV_FEATURE_OUTLINE) && result->nb_objects &&
        !result->objects[result->nb_objects - 1].features->outline)
        av_log(ctx, s->untraced_frames++ ? AV_LOG_VERBOSE : AV_LOG_WARNING,
               "Frame %" PRId64 ": the blobs are too ragged to be traced, so outlines and shapes "
               "are missing. Blur the picture, or raise the threshold.\n",
               number);
    return 0;
}

static int attach_rows(AVFilterContext *ctx, AVFrame *frame, const LFVResult *result,
                       int64_t number, double time)
{
    LFVMeasureContext *s = ctx->priv;

    return ff_lfv_rows_attach(ctx, &s->attached, frame, traits_of(s), result, number, time);
}

/* Rows cannot hold outlines. An earlier filter's marks must not pass for this one's. */
static int attach_marks(const LFVMeasureContext *s, AVFrame *frame, const LFVResult *result)
{
    return s->rows_only && !(result->features & LFV_FEATURE_OUTLINE)
               ? ff_lfv_marks_remove(frame, result->kind)
               : ff_lfv_marks_attach(frame, result);
}

static double aspect_of(const AVFrame *frame)
{
    const AVRational aspect = frame->sample_aspect_ratio;

    return aspect.num > 0 && aspect.den > 0 ? av_q2d(aspect) : 1;
}

static double time_of(const LFVMeasureContext *s, const AVFrame *frame)
{
    const AVRational unit = s->base.time_base;

    return frame->pts == AV_NOPTS_VALUE ? NAN : (double)frame->pts * unit.num / unit.den;
}

int ff_lfv_measure_begin(AVFilterContext *ctx, const AVFrame *frame)
{
    const LFVMeasureContext *s = ctx->priv;
    int ret;

    if (s->series)
        return 0;
    if ((ret = ff_lfv_zones_check(ctx, &s->regions, "regions")) < 0 ||
        (ret = ff_lfv_zones_check(ctx, &s->zones, "zones")) < 0 ||
        (ret = check_orientation(ctx, frame)) < 0)
        return ret;
    return take_series(ctx, time_of(s, frame));
}

int ff_lfv_measure_deliver(AVFilterContext *ctx, AVFrame *frame, const LFVResult *measured)
{
    LFVMeasureContext *s = ctx->priv;
    const double time = time_of(s, frame);
    LFVResult result;
    int64_t number;
    int ret = ff_lfv_measure_begin(ctx, frame);

    if (ret < 0)
        return ret;
    av_assert0(s->series);
    /* ffmpeg builds a new graph for a new format, and only the series remembers the old one. */
    if ((ret = ff_lfv_check_levels(ctx, &s->series->levels, s->base.levels)) < 0)
        return ret;
    number = s->series->frames++;
    s->series->place.time = time;
    check_time(ctx, frame, time);
    if (!measured) {
        ret = ff_lfv_marks_remove(frame, s->base.task->result->kind);
        return ret < 0 ? ret : attach_rows(ctx, frame, NULL, number, time);
    }

    result = *measured;
    if (!s->projections)
        result.column_sums = result.row_sums = NULL;
    result.has_merged = s->tracking.count > 0;
    if ((ret = check_limits(ctx, &result, number)) < 0 ||
        (s->track &&
         (ret = lfv_tracker_update(&s->series->tracker, &s->tracking, &result, number, time)) < 0))
        return ret;
    ff_lfv_zones_assign(&s->zones, &result);
    if ((ret = ff_lfv_tally_add(&s->tally, &result)) < 0 ||
        (ret = attach_marks(s, frame, &result)) < 0 ||
        (ret = ff_lfv_boxes_attach(frame, &result, s->bboxes)) < 0 ||
        (ret = attach_rows(ctx, frame, &result, number, time)) < 0)
        return ret;
    return ff_lfv_series_add(
        ctx, s->series, &result, number,
        (LFVMoment){ time, aspect_of(frame), s->tracking.count, !!s->zones.file });
}

/* The rows of an earlier run must not pass for those of one that got no frame. */
int ff_lfv_measure_finish(AVFilterContext *ctx)
{
    LFVMeasureContext *s = ctx->priv;
    const int ret = s->series || !s->base.task ? 0 : take_series(ctx, NAN);

    if (!s->series)
        return ret;
    s->series->place.is_open = 0;
    return ff_lfv_series_finish(ctx, s->series);
}

av_cold void ff_lfv_measure_uninit(AVFilterContext *ctx)
{
    LFVMeasureContext *s = ctx->priv;

    if (s->left_out)
        av_log(ctx, AV_LOG_WARNING, "%" PRId64 " %s were left out in all.\n", s->left_out,
               s->objects);
    ff_lfv_rows_uninit(&s->attached);
    av_freep(&s->regions.labels);
    av_freep(&s->zones.labels);
    ff_lfv_tally_close(ctx, &s->tally);
    ff_lfv_hand_back_series(ctx, &s->series);
}
