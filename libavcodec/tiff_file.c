/*
 * Opens a TIFF file with libtiff, and reads the tags that say what kind of file it is.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <stdlib.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/common.h"
#include "libavutil/error.h"
#include "libavutil/log.h"

#include "tiff_file.h"

/* MetaMorph's UIC2 has an entry for each picture. */
#define TAG_METAMORPH_PLANES 33629

static int leave_open(thandle_t source)
{
    return 0;
}

static int log_error(TIFF *tiff, void *opaque, const char *module, const char *format, va_list args)
{
    const LFVTiffFile *file = opaque;
    char text[256];

    vsnprintf(text, sizeof(text), format, args);
    if (file->log)
        av_log(file->log, AV_LOG_ERROR, "libtiff: %s.\n", text);
    return 1;
}

/* Most warnings are of tags that libtiff does not know, which every microscope writes. */
static int note_warning(TIFF *tiff, void *opaque, const char *module, const char *format,
                        va_list args)
{
    LFVTiffFile *file = opaque;
    char text[256];

    vsnprintf(text, sizeof(text), format, args);
    file->has_damaged_jpeg |=
        av_strstart(text, "Corrupt JPEG", NULL) || av_strstart(text, "Premature end of JPEG", NULL);
    return 1;
}

int ff_lfv_tiff_open(LFVTiffFile *file, uint64_t directory)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();

    if (!options)
        return AVERROR(ENOMEM);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, INT_MAX);
    TIFFOpenOptionsSetErrorHandlerExtR(options, log_error, file);
    TIFFOpenOptionsSetWarningHandlerExtR(options, note_warning, file);
    /* The modes: read, map nothing into memory, and read the header alone. */
    file->tiff =
        TIFFClientOpenExt("input", directory ? "rmh" : "rm", file->source, file->read, file->read,
                          file->seek, leave_open, file->size, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return file->tiff && (!directory || TIFFSetSubDirectory(file->tiff, directory))
               ? 0
               : AVERROR_INVALIDDATA;
}

void ff_lfv_tiff_close(LFVTiffFile *file)
{
    if (file->tiff)
        TIFFClose(file->tiff);
    file->tiff = NULL;
}

int ff_lfv_tiff_is_thumbnail(const LFVTiffFile *file)
{
    uint32_t type = 0;

    TIFFGetField(file->tiff, TIFFTAG_SUBFILETYPE, &type);
    return !!(type & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
}

int ff_lfv_tiff_is_camera_raw(const LFVTiffFile *file)
{
    uint16_t photometric = 0;
    uint8_t *dng_version;

    TIFFGetField(file->tiff, TIFFTAG_PHOTOMETRIC, &photometric);
    return photometric == PHOTOMETRIC_CFA ||
           TIFFGetField(file->tiff, TIFFTAG_DNGVERSION, &dng_version);
}

const char *ff_lfv_tiff_description(const LFVTiffFile *file)
{
    const char *text = "";

    TIFFGetField(file->tiff, TIFFTAG_IMAGEDESCRIPTION, &text);
    return text;
}

const char *ff_lfv_imagej_value(const char *description, const char *key)
{
    const char *line = description, *value;

    if (!av_strstart(description, "ImageJ=", NULL) && !av_strstart(description, "SCIFIO=", NULL))
        return "";
    while ((line = strchr(line, '\n')))
        if (av_strstart(++line, key, &value) && *value == '=')
            return value + 1;
    return "";
}

int ff_lfv_tifffile_shape(const LFVTiffFile *file, int sizes[LFV_MAX_SHAPE])
{
    uint32_t w = 0, h = 0;
    uint16_t samples = 0;
    double in_page = 1;
    const char *at;
    int count = 0;

    if (!av_strstart(ff_lfv_tiff_description(file), "{\"shape\": ", &at))
        return 0;
    for (char *end; count < LFV_MAX_SHAPE && (*at == '[' || *at == ','); at = end)
        sizes[count++] = (int)av_clip64(strtoll(at + 1, &end, 10), 1, INT_MAX);
    TIFFGetField(file->tiff, TIFFTAG_IMAGEWIDTH, &w);
    TIFFGetField(file->tiff, TIFFTAG_IMAGELENGTH, &h);
    TIFFGetFieldDefaulted(file->tiff, TIFFTAG_SAMPLESPERPIXEL, &samples);
    while (count && in_page < (double)w * h * samples)
        in_page *= sizes[--count];
    /* A program that has resized the pictures may have kept the description. */
    return *at == ']' && in_page == (double)w * h * samples ? count : 0;
}

int ff_lfv_tiff_promised_pages(const LFVTiffFile *file)
{
    const char *description = ff_lfv_tiff_description(file);
    const TIFFField *metamorph = TIFFFindField(file->tiff, TAG_METAMORPH_PLANES, TIFF_ANY);
    double pages = strtod(ff_lfv_imagej_value(description, "images"), NULL);
    int sizes[LFV_MAX_SHAPE];
    uint32_t count;
    void *entries;

    if (metamorph && TIFFGetField(file->tiff, TAG_METAMORPH_PLANES, &count, &entries))
        pages = count;
    if (strstr(description, "\"truncated\": true")) {
        pages = 1;
        for (int i = ff_lfv_tifffile_shape(file, sizes); i > 0; i--)
            pages *= sizes[i - 1];
    }
    return pages > 1 ? (int)FFMIN(pages, INT_MAX) : 1;
}
