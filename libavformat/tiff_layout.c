/*
 * Reads the axes of a stack from the descriptions of ImageJ and tifffile.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/common.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"

#include "tiff_layout.h"

void ff_lfv_tiff_layout_init(LFVTiffLayout *layout)
{
    *layout = (LFVTiffLayout){ .size = { 1, 1, 1 },
                               .order = { LFV_AXIS_CHANNEL, LFV_AXIS_SLICE, LFV_AXIS_TIME },
                               .positions = 1,
                               .promised = 1 };
    av_bprint_init(&layout->files, 0, AV_BPRINT_SIZE_UNLIMITED);
}

void ff_lfv_tiff_layout_uninit(LFVTiffLayout *layout)
{
    for (int i = 0; i < layout->nb_runs; i++)
        av_free(layout->runs[i].file);
    layout->nb_runs = 0;
    av_freep(&layout->runs);
    av_freep(&layout->metadata_file);
    av_bprint_finalize(&layout->files, NULL);
}

double ff_lfv_tiff_seconds(const char *number, const char *unit)
{
    static const struct {
        const char *names;
        double seconds;
    } units[] = {
        { "s,sec,secs,second,seconds", 1 },
        { "ms,msec,millisecond,milliseconds", 1e-3 },
        { "us,usec,\xC2\xB5s,\xCE\xBCs,\xB5s,\\u00B5s,microsecond,microseconds", 1e-6 },
        { "ns,nsec,nanosecond,nanoseconds", 1e-9 },
        { "min,mins,minute,minutes", 60 },
        { "h,hr,hrs,hour,hours", 3600 },
        { "d,day,days", 86400 },
    };
    char name[32];
    double value;

    /* Unlike strtod(), this does not depend on the locale. */
    if (av_sscanf(number, "%lf", &value) != 1 || !(value > 0 && isfinite(value)))
        return 0;
    if (av_sscanf(unit, "%31[^\r\n]", name) != 1)
        return value;
    for (size_t i = 0; i < FF_ARRAY_ELEMS(units); i++)
        if (av_match_name(name, units[i].names))
            return value * units[i].seconds;
    return 0;
}

static int imagej_size(const char *description, const char *key)
{
    return (int)av_clip64(strtoll(ff_lfv_imagej_value(description, key), NULL, 10), 1, INT_MAX);
}

static void read_imagej(LFVTiffLayout *layout, const char *description)
{
    int *size = layout->size;

    size[LFV_AXIS_CHANNEL] = imagej_size(description, "channels");
    size[LFV_AXIS_SLICE] = imagej_size(description, "slices");
    /* ImageJ leaves out the number of frames where it takes them for slices. */
    size[LFV_AXIS_TIME] = FFMAX(imagej_size(description, "frames"),
                                layout->promised / size[LFV_AXIS_CHANNEL] / size[LFV_AXIS_SLICE]);
    layout->interval = ff_lfv_tiff_seconds(ff_lfv_imagej_value(description, "finterval"),
                                           ff_lfv_imagej_value(description, "tunit"));
}

/* Axes without a known letter are taken to be in ImageJ's order: time, slices, channels. */
static int name_axis(const char *letters, int index, int is_fastest, unsigned taken)
{
    static const char known[LFV_AXES] = { 'C', 'Z', 'T' };
    const size_t nb_letters = strcspn(letters, "\"");
    const int guesses[] = { LFV_AXIS_TIME, is_fastest ? LFV_AXIS_CHANNEL : LFV_AXIS_SLICE,
                            LFV_AXIS_SLICE, LFV_AXIS_CHANNEL };

    for (int axis = 0; axis < LFV_AXES; axis++)
        if ((size_t)index < nb_letters && letters[index] == known[axis] && !(taken >> axis & 1))
            return axis;
    for (size_t i = 0; i < FF_ARRAY_ELEMS(guesses); i++)
        if (!(taken >> guesses[i] & 1) && !memchr(letters, known[guesses[i]], nb_letters))
            return guesses[i];
    return -1;
}

static int read_tifffile(LFVTiffLayout *layout, const LFVTiffFile *file)
{
    static const char key[] = "\"axes\": \"";
    const char *letters = strstr(ff_lfv_tiff_description(file), key);
    int sizes[LFV_MAX_SHAPE], count = ff_lfv_tifffile_shape(file, sizes), unplaced = LFV_AXES;
    unsigned taken = 0;

    while (count && sizes[count - 1] == 1)
        count--;
    for (int i = 0; i < count; i++) {
        const int axis = name_axis(letters ? letters + strlen(key) : "", i, i == count - 1, taken);

        if (sizes[i] == 1)
            continue;
        if (axis < 0) {
            av_log(file->log, AV_LOG_ERROR,
                   "The stack has an axis other than time, slices and channels. Save a part of it, "
                   "or read all its pages with position=all.\n");
            return AVERROR(EINVAL);
        }
        taken |= 1U << axis;
        layout->size[axis] = sizes[i];
        layout->order[--unplaced] = axis;
    }
    for (int axis = LFV_AXES - 1; axis >= 0; axis--)
        if (!(taken >> axis & 1))
            layout->order[--unplaced] = axis;
    return 0;
}

int ff_lfv_tiff_read_layout(LFVTiffLayout *layout, const LFVTiffFile *file, int position)
{
    const char *description = ff_lfv_tiff_description(file);

    layout->promised = ff_lfv_tiff_promised_pages(file);
    if (position == LFV_ALL)
        return 0;
    if (*description == '{')
        return read_tifffile(layout, file);
    if (strstr(description, "openmicroscopy.org/") && strstr(description, "OME>"))
        return ff_lfv_tiff_read_ome(file->log, layout, description, position);
    read_imagej(layout, description);
    return 0;
}
