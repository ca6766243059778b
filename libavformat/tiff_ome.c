/*
 * Reads the axes of a stack, and where its planes are, from OME-XML.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <expat.h>
#include <stdlib.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/common.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"

#include "tiff_layout.h"

#define UUID_SIZE 64

typedef struct Parser {
    LFVTiffLayout *layout;
    int position; ///< the wanted one, from 1
    int error;
    const char *fault; ///< what is wrong with XML that is well formed
    char own_uuid[UUID_SIZE];

    int channels, samples; ///< of the wanted position, as SizeC and SamplesPerPixel state them
    int has_run;           ///< the last run belongs to the TiffData that is open
    /* Of the UUID that is open. */
    char *file;
    char uuid[UUID_SIZE];
    char *last_listed;
} Parser;

/* Some writers give every element a prefix. */
static int is_named(const char *element, const char *name)
{
    const char *colon = strchr(element, ':');

    return !strcmp(colon ? colon + 1 : element, name);
}

static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (!strcmp(attributes[0], name))
            return attributes[1];
    return "";
}

static int number(const char **attributes, const char *name, int least, int absent)
{
    const char *text = attribute(attributes, name);

    return *text ? (int)av_clip64(strtoll(text, NULL, 10), least, INT_MAX) : absent;
}

/* A name in a file must not lead out of that file's folder. */
static char *copy_file_name(Parser *p, const char *name)
{
    const char *backslash = strrchr(name, '\\');
    char *copy = av_strdup(av_basename(backslash ? backslash + 1 : name));

    if (!copy)
        p->error = AVERROR(ENOMEM);
    return copy;
}

static void start_pixels(Parser *p, const char **attributes)
{
    static const char letters[] = "CZT";
    const char *order = attribute(attributes, "DimensionOrder");
    LFVTiffLayout *layout = p->layout;

    p->channels = layout->size[LFV_AXIS_CHANNEL] = number(attributes, "SizeC", 1, 1);
    layout->size[LFV_AXIS_SLICE] = number(attributes, "SizeZ", 1, 1);
    layout->size[LFV_AXIS_TIME] = number(attributes, "SizeT", 1, 1);
    layout->interval = ff_lfv_tiff_seconds(attribute(attributes, "TimeIncrement"),
                                           attribute(attributes, "TimeIncrementUnit"));
    if ((double)layout->size[0] * layout->size[1] * layout->size[2] > INT_MAX)
        p->fault = "it claims an impossible number of planes";
    else if (!av_match_name(order, "XYCZT,XYCTZ,XYZCT,XYZTC,XYTCZ,XYTZC") || strlen(order) != 5)
        p->fault = "its DimensionOrder is unknown";
    for (int i = 0; !p->fault && i < LFV_AXES; i++)
        layout->order[i] = (int)(strchr(letters, av_toupper(order[2 + i])) - letters);
}

/* SizeC counts the red, green and blue of a page as three. */
static void start_channel(Parser *p, const char **attributes)
{
    if (p->samples)
        return;
    p->samples = number(attributes, "SamplesPerPixel", 1, 1);
    p->layout->size[LFV_AXIS_CHANNEL] = FFMAX(p->channels / p->samples, 1);
}

static void start_tiff_data(Parser *p, const char **attributes)
{
    static const char *const firsts[LFV_AXES] = { "FirstC", "FirstZ", "FirstT" };
    LFVTiffLayout *layout = p->layout;
    const int page = number(attributes, "IFD", 0, -1);
    const int count = number(attributes, "NumPlanes", 0, page < 0 ? INT_MAX : 1);
    LFVTiffRun run = { .page = FFMAX(page, 0),
                       .count = number(attributes, "PlaneCount", 0, count) };

    for (int i = LFV_AXES - 1; i >= 0; i--) {
        const int axis = layout->order[i], first = number(attributes, firsts[axis], 0, 0);

        if (first >= layout->size[axis]) {
            p->fault = "a plane lies outside its axes";
            return;
        }
        run.plane = run.plane * layout->size[axis] + first;
    }
    if (!run.count)
        return;
    if (av_dynarray2_add((void **)&layout->runs, &layout->nb_runs, sizeof(run),
                         (const uint8_t *)&run))
        p->has_run = 1;
    else
        p->error = AVERROR(ENOMEM);
}

static void start_element(void *opaque, const char *element, const char **attributes)
{
    Parser *p = opaque;
    const int is_wanted = p->layout->positions == p->position;

    if (p->error || p->fault)
        return;
    if (is_named(element, "OME")) {
        av_strlcpy(p->own_uuid, attribute(attributes, "UUID"), sizeof(p->own_uuid));
    } else if (is_named(element, "BinaryOnly") && !p->layout->metadata_file) {
        p->layout->metadata_file = copy_file_name(p, attribute(attributes, "MetadataFile"));
    } else if (is_named(element, "Pixels")) {
        if (++p->layout->positions == p->position)
            start_pixels(p, attributes);
    } else if (is_named(element, "Channel") && is_wanted) {
        start_channel(p, attributes);
    } else if (is_named(element, "TiffData") && is_wanted) {
        start_tiff_data(p, attributes);
    } else if (is_named(element, "UUID") && !p->file && *attribute(attributes, "FileName")) {
        p->file = copy_file_name(p, attribute(attributes, "FileName"));
        p->uuid[0] = 0;
    }
}

static void take_text(void *opaque, const char *text, int length)
{
    Parser *p = opaque;

    if (p->file)
        av_strlcatf(p->uuid, sizeof(p->uuid), "%.*s", length, text);
}

/* A file that has been renamed still knows itself by its UUID. */
static void end_uuid(Parser *p)
{
    LFVTiffLayout *layout = p->layout;
    LFVTiffRun *run = p->has_run && layout->nb_runs ? &layout->runs[layout->nb_runs - 1] : NULL;

    if (!*p->own_uuid || !strstr(p->uuid, p->own_uuid)) {
        if (!p->last_listed || strcmp(p->file, p->last_listed) != 0)
            av_bprintf(&layout->files, "%s/", p->file);
        if (run && !run->file)
            run->file = copy_file_name(p, p->file);
        FFSWAP(char *, p->file, p->last_listed);
    }
    av_freep(&p->file);
}

static void end_element(void *opaque, const char *element)
{
    Parser *p = opaque;

    if (is_named(element, "UUID") && p->file)
        end_uuid(p);
    else if (is_named(element, "TiffData"))
        p->has_run = 0;
}

static int by_plane(const void *a, const void *b)
{
    return FFDIFFSIGN(((const LFVTiffRun *)a)->plane, ((const LFVTiffRun *)b)->plane);
}

int ff_lfv_tiff_read_ome(void *log, LFVTiffLayout *layout, const char *xml, int position)
{
    Parser p = { .layout = layout, .position = FFMAX(position, 1) };
    XML_Parser expat = XML_ParserCreate(NULL);

    if (!expat)
        return AVERROR(ENOMEM);
    layout->positions = 0;
    XML_SetUserData(expat, &p);
    XML_SetElementHandler(expat, start_element, end_element);
    XML_SetCharacterDataHandler(expat, take_text);
    if (XML_Parse(expat, xml, (int)strlen(xml), 1) != XML_STATUS_OK)
        p.fault = XML_ErrorString(XML_GetErrorCode(expat));
    XML_ParserFree(expat);
    av_free(p.file);
    av_free(p.last_listed);
    layout->positions = FFMAX(layout->positions, 1);
    if (layout->nb_runs)
        qsort(layout->runs, layout->nb_runs, sizeof(*layout->runs), by_plane);
    if (p.error || !av_bprint_is_complete(&layout->files))
        return AVERROR(ENOMEM);
    if (!p.fault)
        return 0;
    av_log(log, AV_LOG_ERROR,
           "The OME description cannot be read: %s. position=all gives the pages without it.\n",
           p.fault);
    return AVERROR_INVALIDDATA;
}
