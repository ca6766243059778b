/*
 * Keeps what comes after a measurement, or beside it, from changing it. A scaler before the filter
 * may give any format and range, and libavfilter would have it give those of the encoder.
 *
 * So the filter goes along its path from the source. Each link has a list of formats at either
 * end, and a stretch of ends that no converter divides will come to one format. Where a stretch has
 * a choice, its lists are cut down to the format that is nearest to the one before. The same is
 * then done for the range and the matrix.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"

#include "transfer/transfer.h"
#include "filter.h"
#include "video.h"

#define FORMATS  offsetof(AVFilterFormatsConfig, formats)
#define RANGES   offsetof(AVFilterFormatsConfig, color_ranges)
#define MATRICES offsetof(AVFilterFormatsConfig, color_spaces)

#define NOT_CHOSEN (-1)
#define MAX_VALUES 1024 /* above any format, range or matrix */

/* One end of a link. */
typedef struct End {
    AVFilterLink *link;
    AVFilterFormatsConfig *lists;
    int format;       ///< once it is chosen
    int is_converted; ///< from the other end of its link, by a scaler that libavfilter will insert
} End;

/* The last end is the filter's own, which has no lists yet. */
typedef struct Path {
    End *ends;
    int count;
    int known;        ///< the ends before this one have their lists
    int more_formats; ///< that the filter takes
    int is_cuda;
} Path;

static AVFilterFormats *list_at(const End *end, size_t which)
{
    return *(AVFilterFormats **)((char *)end->lists + which);
}

static AVFilterLink *link_before(const AVFilterLink *link)
{
    const AVFilterContext *src = link->src;

    return src->nb_inputs && src->inputs[0]->type == AVMEDIA_TYPE_VIDEO ? src->inputs[0] : NULL;
}

static int is_own(const Path *path, int end)
{
    return end == path->count - 1;
}

/* ffmpeg adds its source after the other filters, so that is asked for its lists after them. */
static int value_of_source(const End *end, size_t which)
{
    const char *option = which == FORMATS ? "pix_fmt" : which == RANGES ? "range" : "colorspace";
    int64_t value = NOT_CHOSEN;

    if (list_at(end, which))
        return list_at(end, which)->formats[0];
    if (ff_lfv_has_role(end->link->src, LFV_TAKES_FROM_APPLICATION))
        av_opt_get_int(end->link->src->priv, option, 0, &value);
    return (int)value;
}

static int find_path(Path *path, AVFilterLink *last)
{
    const LFVContext *s = last->dst->priv;
    int at = 0;

    for (const AVFilterLink *link = last; link; link = link_before(link))
        at += 2;
    *path = (Path){ av_calloc(at, sizeof(End)), at, 0,
                    last == last->dst->inputs[0] ? s->more_formats : LFV_ONLY_FOR_GRAY, s->cuda };
    if (!path->ends)
        return AVERROR(ENOMEM);
    for (AVFilterLink *link = last; link; link = link_before(link)) {
        path->ends[--at] = (End){ link, &link->outcfg, NOT_CHOSEN };
        path->ends[--at] = (End){ link, &link->incfg, NOT_CHOSEN };
    }
    path->known = value_of_source(path->ends, FORMATS) != NOT_CHOSEN;
    while (path->known && path->known < path->count &&
           (is_own(path, path->known) || (list_at(&path->ends[path->known], FORMATS) &&
                                          list_at(&path->ends[path->known], RANGES))))
        path->known++;
    return 0;
}

static int is_hardware(int format)
{
    return !!(av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_HWACCEL);
}

static int takes(const Path *path, int end, size_t which, int value)
{
    const AVFilterFormats *list = list_at(&path->ends[end], which);
    LFVFormat fmt;

    if (!is_own(path, end) && list)
        return ff_lfv_list_has(list, value);
    if (which != FORMATS)
        return 1;
    if (!end)
        return value == value_of_source(path->ends, which);
    /* The frames of the other twin are let in, to be refused with a message. */
    return value == AV_PIX_FMT_CUDA ||
           (av_pix_fmt_desc_get(value) && ff_lfv_describe_format(&fmt, value, path->more_formats));
}

/* Takes the values that an end lacks from those that are left, unless then none would be. */
static int narrow(uint8_t *left, const Path *path, int end, size_t which)
{
    uint8_t both[MAX_VALUES];
    int count = 0;

    for (int value = 0; value < MAX_VALUES; value++)
        count += both[value] = left[value] && takes(path, end, which, value);
    if (count)
        memcpy(left, both, sizeof(both));
    return count;
}

/* Returns the end after the stretch that starts at this one, and leaves the values that all of it
 * takes. */
static int find_stretch(uint8_t *left, Path *path, int first, size_t which)
{
    int end = first;

    memset(left, 1, MAX_VALUES);
    narrow(left, path, first, which);
    while (++end < path->known) {
        End *next = &path->ends[end];
        const int is_within_filter = end % 2 == 0;

        if (is_within_filter ? list_at(next, which) != list_at(next - 1, which)
                             : next->is_converted)
            break;
        if (!narrow(left, path, end, which)) {
            next->is_converted = 1;
            break;
        }
    }
    return end;
}

/* A list keeps the first value, and the second if it has that. */
static void cut_lists(const Path *path, int first, int end, size_t which, int value, int other)
{
    for (int i = first; i < end; i++) {
        AVFilterFormats *list = is_own(path, i) ? NULL : list_at(&path->ends[i], which);

        if (list && ff_lfv_list_has(list, value)) {
            const int has_other = other != value && ff_lfv_list_has(list, other);

            list->nb_formats = 1 + has_other;
            list->formats[0] = value;
            list->formats[has_other] = has_other ? other : value;
        }
    }
}

static int first_left(const uint8_t *left, const AVFilterFormats *list)
{
    for (unsigned i = 0; list && i < list->nb_formats; i++)
        if (left[list->formats[i]])
            return list->formats[i];
    return NOT_CHOSEN;
}

/* A palette is chosen only for want of all else, since a scaler would have to make one up. */
static int nearest_format(const uint8_t *left, int like)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(like);
    int best = AV_PIX_FMT_NONE;

    /* libavutil takes the depth of a Bayer format to be a half or a quarter of what it is. */
    if (!left[like] && desc->flags & AV_PIX_FMT_FLAG_BAYER)
        like = av_get_bits_per_pixel(desc) > 8 ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_RGB24;
    if (left[like] && like != AV_PIX_FMT_PAL8)
        return like;
    for (const AVPixFmtDescriptor *d = NULL; (d = av_pix_fmt_desc_next(d));) {
        const enum AVPixelFormat format = av_pix_fmt_desc_get_id(d);

        if (left[format] && format != AV_PIX_FMT_PAL8 && !is_hardware(format))
            best = av_find_best_pix_fmt_of_2(best, format, like, !(desc->nb_components % 2), NULL);
    }
    return best;
}

static int only_value(const uint8_t *left)
{
    const uint8_t *first = memchr(left, 1, MAX_VALUES);

    return first && !memchr(first + 1, 1, left + MAX_VALUES - first - 1) ? (int)(first - left)
                                                                         : NOT_CHOSEN;
}

/*
 * A stretch that reaches a filter which has not been asked yet cannot be judged. One of ours that
 * only waits takes whatever is near.
 */
static int is_complete(const Path *path, int end)
{
    const AVFilterContext *next = end < path->count ? path->ends[end].link->dst : NULL;

    return end < path->known || !next || end % 2 == 0 ||
           (ff_lfv_base_of(next) && ff_lfv_base_of(next)->has_waited) ||
           (ff_lfv_has_role(next, LFV_UPLOADS) &&
            ((const LFVOriginContext *)next->priv)->has_waited);
}

/* Returns the first end whose format is not settled. */
static int choose_formats(Path *path)
{
    uint8_t left[MAX_VALUES];
    int first = 0, before = NOT_CHOSEN;

    for (int end;
         first < path->known && is_complete(path, end = find_stretch(left, path, first, FORMATS));
         first = end) {
        int format = only_value(left);

        /* What comes out of a GPU is not a matter of choice, though hwdownload offers one. */
        if (format == NOT_CHOSEN && !first)
            format = first_left(left, list_at(path->ends, FORMATS));
        else if (format == NOT_CHOSEN && before != NOT_CHOSEN && !is_hardware(before))
            format = nearest_format(left, before);
        cut_lists(path, first, end, FORMATS, format, format);
        for (int i = first; i < end; i++)
            path->ends[i].format = format;
        before = format;
    }
    return first;
}

static int inner_format(const End *end)
{
    return end->format == AV_PIX_FMT_CUDA ? ff_lfv_foresee_format(end->link) : end->format;
}

/* Only YUV is held to its tags. */
static int has_tags(const End *end)
{
    const int format = inner_format(end);

    return format >= 0 && !is_hardware(format) && ff_fmt_is_regular_yuv(format);
}

/* A range that is not stated is limited, but convert gives YUV from gray the range of the gray. */
static int same_as(const Path *path, int first, size_t which, int tag)
{
    const int keeps_range = first && first % 2 == 0 && ff_lfv_base_of(path->ends[first].link->src);
    const int before = keeps_range ? inner_format(&path->ends[first - 1]) : NOT_CHOSEN;

    if (before >= 0 && av_pix_fmt_desc_get(before)->nb_components <= 2)
        return tag;
    return which == RANGES && tag == AVCOL_RANGE_UNSPECIFIED ? AVCOL_RANGE_MPEG : tag;
}

/* Returns the tag that the filter is to ask for, or NOT_CHOSEN if it has been seen to. */
static int choose_tags(Path *path, int settled, size_t which)
{
    const int unspecified = which == RANGES ? AVCOL_RANGE_UNSPECIFIED : AVCOL_SPC_UNSPECIFIED;
    int tag = unspecified, own = NOT_CHOSEN;
    uint8_t left[MAX_VALUES];

    if (settled && has_tags(path->ends))
        tag = value_of_source(path->ends, which);
    for (int first = 0, end; first < settled; first = end) {
        const AVFilterFormats *list = list_at(&path->ends[first], which);
        const int is_given = !first && (!list || list->nb_formats <= 2);

        end = find_stretch(left, path, first, which);
        own = NOT_CHOSEN;
        if (is_given || !has_tags(&path->ends[first]))
            continue;
        if (which == RANGES && ff_fmt_is_forced_full_range(path->ends[first].format))
            tag = AVCOL_RANGE_JPEG;
        if (!left[tag])
            tag = first_left(left, list);
        cut_lists(path, first, end, which, tag, same_as(path, first, which, tag));
        own = is_own(path, first) ? tag : NOT_CHOSEN;
    }
    return own;
}

/* Whether a filter from this end on sends its frames along other paths too. */
static int has_fork(const Path *path, int first)
{
    for (int i = first; i < path->count - 1; i++)
        if (path->ends[i].link->src->nb_outputs > 1)
            return 1;
    return 0;
}

static int guard_forks(AVFilterLink *link)
{
    LFVContext *s = link->dst->priv;
    Path path;
    int settled, ret = find_path(&path, link);

    if (ret >= 0 && has_fork(&path, 0)) {
        settled = choose_formats(&path);
        choose_tags(&path, settled, RANGES);
        choose_tags(&path, settled, MATRICES);
        s->unguarded_from[FF_INLINK_IDX(link)] =
            has_fork(&path, settled) ? path.ends[settled].link : NULL;
    }
    av_free(path.ends);
    return ret;
}

/* Whether the lists after a converter have lost what it is given. */
static int has_been_swayed(const End *after)
{
    for (int i = 0; i < 2; i++) {
        const AVFilterFormats *given = list_at(after - 1, i ? RANGES : FORMATS);

        if (!ff_lfv_list_has(list_at(after, i ? RANGES : FORMATS), given->formats[0]))
            return 1;
    }
    return 0;
}

/* Where a fork could not be guarded in time, another branch may have chosen for this one. */
static int check_forks(const Path *path, const AVFilterLink *unguarded)
{
    const AVFilterContext *converter = NULL;
    int is_open = 0;

    for (int i = 0; i < path->count; i += 2) {
        const AVFilterContext *src = path->ends[i].link->src;

        is_open |= path->ends[i].link == unguarded;
        if (ff_lfv_has_role(src, LFV_FIXES_FORMAT))
            converter = NULL;
        else if (is_open && i && ff_lfv_has_role(src, LFV_CONVERTS) && !ff_lfv_base_of(src))
            converter = has_been_swayed(&path->ends[i]) ? src : NULL;
        if (converter && src->nb_outputs > 1) {
            av_log(path->ends[path->count - 1].link->dst, AV_LOG_ERROR,
                   "Another branch of %s would decide which pixel format %s gives, and so change "
                   "the measurement. Put a format after %s, such as format=gray.\n",
                   src->filter->name, converter->filter->name, converter->filter->name);
            return AVERROR(EINVAL);
        }
    }
    return 0;
}

static int ask_for(AVFilterFormatsConfig *own, const Path *path, int range, int matrix)
{
    const int format = path->ends[path->count - 1].format;
    const int ranges[] = { range, range ? -1 : AVCOL_RANGE_MPEG, -1 };
    int ret = 0;

    if (!path->is_cuda && format != NOT_CHOSEN && !is_hardware(format))
        ret = ff_formats_ref(ff_make_formats_list_singleton(format), &own->formats);
    if (ret >= 0 && range != NOT_CHOSEN)
        ret = ff_formats_ref(ff_make_format_list(ranges), &own->color_ranges);
    if (ret >= 0 && matrix != NOT_CHOSEN)
        ret = ff_formats_ref(ff_make_formats_list_singleton(matrix), &own->color_spaces);
    return ret;
}

static int settle_path(Path *path, AVFilterFormatsConfig *own)
{
    const int settled = choose_formats(path), range = choose_tags(path, settled, RANGES);

    return ask_for(own, path, range, choose_tags(path, settled, MATRICES));
}

int ff_lfv_wait_for_paths(const AVFilterContext *ctx)
{
    LFVContext *s = ctx->priv;
    int ret = 0, is_known = s->has_waited++;

    for (unsigned i = 0; ret >= 0 && i < ctx->nb_inputs; i++) {
        Path path;

        if (s->has_waited == 1) {
            ret = guard_forks(ctx->inputs[i]);
        } else if ((ret = find_path(&path, ctx->inputs[i])) >= 0) {
            is_known = is_known && path.known == path.count;
            av_free(path.ends);
        }
    }
    return ret < 0 || is_known ? ret : AVERROR(EAGAIN);
}

int ff_lfv_fix_levels(AVFilterLink *link, AVFilterFormatsConfig *own)
{
    const LFVContext *s = link->dst->priv;
    Path path;
    int ret = find_path(&path, link);

    if (ret >= 0 && (ret = check_forks(&path, s->unguarded_from[FF_INLINK_IDX(link)])) >= 0)
        ret = settle_path(&path, own);
    av_free(path.ends);
    return ret;
}

int ff_lfv_keep_depth_of_bayer(AVFilterLink *link, AVFilterFormatsConfig *own)
{
    Path path;
    int ret = find_path(&path, link);

    if (ret >= 0 && path.known == path.count &&
        av_pix_fmt_desc_get(value_of_source(path.ends, FORMATS))->flags & AV_PIX_FMT_FLAG_BAYER) {
        choose_formats(&path);
        ret = ask_for(own, &path, NOT_CHOSEN, NOT_CHOSEN);
    }
    av_free(path.ends);
    return ret;
}
