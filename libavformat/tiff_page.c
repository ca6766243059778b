/*
 * The layouts of a TIFF page: strips or tiles, and samples side by side or in planes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <stdlib.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/common.h"
#include "libavutil/error.h"
#include "libavutil/mem.h"

#include "tiff_page.h"

#define MAX_SIDE 16384

static const struct {
    int samples, bits, in_planes;
    enum AVPixelFormat pix_fmt;
} formats[] = {
    { 1, 8, 0, AV_PIX_FMT_GRAY8 },   { 1, 10, 0, AV_PIX_FMT_GRAY10 },
    { 1, 12, 0, AV_PIX_FMT_GRAY12 }, { 1, 14, 0, AV_PIX_FMT_GRAY14 },
    { 1, 16, 0, AV_PIX_FMT_GRAY16 }, { 1, 32, 0, AV_PIX_FMT_GRAYF32 },
    { 3, 8, 0, AV_PIX_FMT_RGB24 },   { 3, 16, 0, AV_PIX_FMT_RGB48 },
    { 4, 8, 0, AV_PIX_FMT_RGBA },    { 4, 16, 0, AV_PIX_FMT_RGBA64 },
    { 3, 8, 1, AV_PIX_FMT_GBRP },    { 3, 16, 1, AV_PIX_FMT_GBRP16 },
    { 4, 8, 1, AV_PIX_FMT_GBRAP },   { 4, 16, 1, AV_PIX_FMT_GBRAP16 },
};

static int is_in_planes(const LFVTiffPage *page)
{
    return page->samples > 1 && page->planar_config == PLANARCONFIG_SEPARATE;
}

static const char *find_refusal(TIFF *tiff, const LFVTiffPage *page)
{
    uint32_t depth = 1;

    TIFFGetField(tiff, TIFFTAG_IMAGEDEPTH, &depth);
    if (page->w - 1 >= MAX_SIDE || page->h - 1 >= MAX_SIDE)
        return "a side of over 16384";
    if (depth > 1)
        return "a volume in one page";
    if (page->sample_format == SAMPLEFORMAT_INT)
        return "signed samples";
    if (page->sample_format != (page->bits == 32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT))
        return page->bits == 32 ? "integers of 32 bits" : "floats that are not of 32 bits";
    if (page->samples > 1 ? page->photometric != PHOTOMETRIC_RGB
                          : page->photometric > PHOTOMETRIC_PALETTE)
        return "channels that are neither gray nor RGB";
    return page->pix_fmt == AV_PIX_FMT_NONE ? "a number of bits or samples that no frame holds"
                                            : NULL;
}

LFVTiffPage ff_lfv_tiff_describe(TIFF *tiff)
{
    LFVTiffPage page = { .photometric = PHOTOMETRIC_MINISBLACK, .pix_fmt = AV_PIX_FMT_NONE };

    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &page.w);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &page.h);
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &page.photometric);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &page.bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &page.samples);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &page.sample_format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &page.planar_config);
    for (size_t i = 0; i < FF_ARRAY_ELEMS(formats); i++)
        if (formats[i].samples == page.samples && formats[i].bits == page.bits &&
            formats[i].in_planes == is_in_planes(&page))
            page.pix_fmt = formats[i].pix_fmt;
    page.refusal = find_refusal(tiff, &page);
    return page;
}

/* Samples that fill no whole bytes are packed from the highest bit down. */
static void copy_samples(uint8_t *dst, const uint8_t *src, size_t count, int bits)
{
    uint32_t pending = 0;
    int nb_pending = 0;

    if (bits % 8 == 0) {
        memcpy(dst, src, count * bits / 8);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uint16_t level;

        for (; nb_pending < bits; nb_pending += 8)
            pending = pending << 8 | *src++;
        nb_pending -= bits;
        level = pending >> nb_pending & ((1 << bits) - 1);
        memcpy(dst + 2 * i, &level, 2);
    }
}

/** A strip is a tile as wide as the page. */
typedef struct Tiles {
    uint32_t w, h;
    tmsize_t size, pitch;
    uint8_t *buffer;
} Tiles;

static int read_plane(TIFF *tiff, const LFVTiffPage *page, const Tiles *tiles, int plane,
                      uint8_t *dst)
{
    const size_t samples = is_in_planes(page) ? 1 : page->samples,
                 pixel = samples * ((page->bits + 7) / 8);

    for (uint32_t top = 0; top < page->h; top += tiles->h) {
        for (uint32_t left = 0; left < page->w; left += tiles->w) {
            const uint32_t rows = FFMIN(tiles->h, page->h - top);
            const tmsize_t size =
                TIFFIsTiled(tiff) ? TIFFReadTile(tiff, tiles->buffer, left, top, 0, plane)
                                  : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane),
                                                         tiles->buffer, tiles->size);

            if (size < rows * tiles->pitch)
                return AVERROR_INVALIDDATA;
            for (uint32_t y = 0; y < rows; y++)
                copy_samples(dst + ((size_t)(top + y) * page->w + left) * pixel,
                             tiles->buffer + y * tiles->pitch,
                             FFMIN(tiles->w, page->w - left) * samples, page->bits);
        }
    }
    return 0;
}

int ff_lfv_tiff_read(TIFF *tiff, const LFVTiffPage *page, uint8_t *dst)
{
    static const int to_gbra[] = { 2, 0, 1, 3 };
    const size_t plane_size = (size_t)page->w * page->h * (page->bits / 8);
    Tiles tiles = { .w = page->w };
    int ret = 0;

    if (TIFFIsTiled(tiff)) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &tiles.w);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &tiles.h);
    } else {
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &tiles.h);
        tiles.h = FFMIN(tiles.h, page->h);
    }
    if (tiles.w - 1 >= MAX_SIDE || tiles.h - 1 >= MAX_SIDE)
        return AVERROR_INVALIDDATA;
    tiles.size = TIFFIsTiled(tiff) ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    tiles.pitch = TIFFIsTiled(tiff) ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff);
    if (!(tiles.buffer = av_malloc(tiles.size)))
        return AVERROR(ENOMEM);
    if (!is_in_planes(page))
        ret = read_plane(tiff, page, &tiles, 0, dst);
    for (int p = 0; is_in_planes(page) && ret >= 0 && p < FFMIN(page->samples, 4); p++)
        ret = read_plane(tiff, page, &tiles, p, dst + to_gbra[p] * plane_size);
    av_free(tiles.buffer);
    return ret;
}

int64_t ff_lfv_tiff_promised_pages(TIFF *tiff, const LFVTiffPage *page)
{
    const char *text = "", *at;
    double samples = 1;

    TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &text);
    if (av_strstart(text, "ImageJ=", NULL) && (at = strstr(text, "\nimages=")))
        return av_clip64(strtoll(strchr(at, '=') + 1, NULL, 10), 1, INT_MAX);
    if (!strstr(text, "\"truncated\": true") || !av_strstart(text, "{\"shape\": ", &at))
        return 1;
    for (char *end; *at == '[' || *at == ','; at = end)
        samples *= (double)strtoll(at + 1, &end, 10);
    return (int64_t)av_clipd(samples / page->w / page->h / page->samples, 1, INT_MAX);
}
