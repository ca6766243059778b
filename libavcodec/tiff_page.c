/*
 * The layouts of a TIFF page: strips or tiles, samples side by side or in planes, and their types.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <string.h>

#include "libavutil/avassert.h"
#include "libavutil/error.h"
#include "libavutil/imgutils.h"
#include "libavutil/intfloat.h"
#include "libavutil/intreadwrite.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"

#include "tiff_page.h"

/* Packed samples are read four bytes at a time. */
#define PADDING 4

static int is_in_planes(const LFVTiffPage *page)
{
    return page->samples > 1 && page->planar_config == PLANARCONFIG_SEPARATE;
}

static int needs_float(const LFVTiffPage *page)
{
    return page->sample_format == SAMPLEFORMAT_INT || page->sample_format == SAMPLEFORMAT_IEEEFP ||
           page->bits > 16;
}

static int has_alpha(TIFF *tiff)
{
    uint16_t count = 0, *kinds;

    return TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) && count == 1 &&
           kinds[0] != EXTRASAMPLE_UNSPECIFIED;
}

static enum AVPixelFormat choose_format(const LFVTiffPage *page)
{
    const int is_deep = page->bits > 8;

    if (page->is_rendered)
        return AV_PIX_FMT_0BGR32;
    if (page->photometric == PHOTOMETRIC_RGB && page->samples == 4)
        return needs_float(page) ? AV_PIX_FMT_GBRAPF32
               : is_deep         ? AV_PIX_FMT_RGBA64
                                 : AV_PIX_FMT_RGBA;
    if (page->photometric == PHOTOMETRIC_RGB)
        return needs_float(page) ? AV_PIX_FMT_GBRPF32
               : is_deep         ? AV_PIX_FMT_RGB48
                                 : AV_PIX_FMT_RGB24;
    if (needs_float(page))
        return AV_PIX_FMT_GRAYF32;
    if (page->samples > page->channels)
        return is_deep ? AV_PIX_FMT_YA16 : AV_PIX_FMT_YA8;
    return !is_deep           ? AV_PIX_FMT_GRAY8
           : page->bits <= 10 ? AV_PIX_FMT_GRAY10
           : page->bits <= 12 ? AV_PIX_FMT_GRAY12
           : page->bits <= 14 ? AV_PIX_FMT_GRAY14
                              : AV_PIX_FMT_GRAY16;
}

static const char *find_refusal(TIFF *tiff, const LFVTiffPage *page, uint16_t compression)
{
    const int fills_a_type = page->bits == 16 || page->bits == 32 || page->bits == 64;
    char reason[1024];
    uint32_t depth = 1;

    TIFFGetField(tiff, TIFFTAG_IMAGEDEPTH, &depth);
    if (av_image_check_size2(page->w, page->h, INT64_MAX, page->pix_fmt,
                             AV_LOG_TRACE - AV_LOG_ERROR, NULL) < 0)
        return "a size that no frame holds";
    if (depth > 1)
        return "a volume in one page. Save it as a stack";
    if (!TIFFIsCODECConfigured(compression))
        return "a compression that this libtiff lacks. Save it with LZW, or with none";
    if (page->sample_format > SAMPLEFORMAT_VOID)
        return "complex samples. Save their magnitude";
    if (!fills_a_type &&
        (!page->bits || page->bits > 16 || page->sample_format == SAMPLEFORMAT_IEEEFP))
        return "samples of an unusual number of bits. Save it with 16 or 32";
    if (page->is_rendered ? !TIFFRGBAImageOK(tiff, reason)
                          : page->photometric == PHOTOMETRIC_RGB && page->samples < 3)
        return "colours that cannot be turned into RGB. Save it as gray or RGB";
    return NULL;
}

int ff_lfv_tiff_describe(const LFVTiffFile *file, LFVTiffPage *page)
{
    TIFF *tiff = file->tiff;
    uint16_t compression = 0;
    const char *refusal;

    *page = (LFVTiffPage){ .photometric = PHOTOMETRIC_MINISBLACK, .channels = 1 };
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &page->w);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &page->h);
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &page->photometric);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &page->bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &page->samples);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &page->sample_format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &page->planar_config);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_ORIENTATION, &page->orientation);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    if (page->photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG &&
        !is_in_planes(page) && TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB))
        page->photometric = PHOTOMETRIC_RGB;
    page->is_rendered = page->photometric > PHOTOMETRIC_MASK;
    if (!page->is_rendered && page->photometric != PHOTOMETRIC_RGB &&
        !(page->samples == 2 && has_alpha(tiff) && !needs_float(page)))
        page->channels = page->samples;
    page->pix_fmt = choose_format(page);
    if (!(refusal = find_refusal(tiff, page, compression)))
        return 0;
    av_log(file->log, AV_LOG_ERROR, "A page of %" PRIu32 "x%" PRIu32 " has %s.\n", page->w, page->h,
           refusal);
    return AVERROR(EINVAL);
}

int ff_lfv_tiff_display_matrix(const LFVTiffPage *page, int32_t matrix[9])
{
    /* Each takes (x, y) to (a x + c y, b x + d y). */
    static const int abcd[][4] = {
        [ORIENTATION_TOPRIGHT] = { -1, 0, 0, 1 }, [ORIENTATION_BOTRIGHT] = { -1, 0, 0, -1 },
        [ORIENTATION_BOTLEFT] = { 1, 0, 0, -1 },  [ORIENTATION_LEFTTOP] = { 0, 1, 1, 0 },
        [ORIENTATION_RIGHTTOP] = { 0, 1, -1, 0 }, [ORIENTATION_RIGHTBOT] = { 0, -1, -1, 0 },
        [ORIENTATION_LEFTBOT] = { 0, -1, 1, 0 },
    };

    if (page->orientation <= ORIENTATION_TOPLEFT || page->orientation > ORIENTATION_LEFTBOT)
        return 0;
    memset(matrix, 0, 9 * sizeof(*matrix));
    for (int i = 0; i < 4; i++)
        matrix[i + i / 2] = abcd[page->orientation][i] * (1 << 16);
    matrix[8] = 1 << 30;
    return 1;
}

int ff_lfv_tiff_can_be_contiguous(const LFVTiffFile *file, const LFVTiffPage *page)
{
    uint16_t compression = 0;

    TIFFGetFieldDefaulted(file->tiff, TIFFTAG_COMPRESSION, &compression);
    return compression == COMPRESSION_NONE && !TIFFIsTiled(file->tiff) && !page->is_rendered;
}

/* Whether the bytes of a row are those of the frame's, but for their order. */
static int has_plain_rows(const LFVTiffPage *page)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(page->pix_fmt);

    return !is_in_planes(page) && desc->nb_components == page->samples &&
           8 * desc->comp[0].step == page->samples * page->bits &&
           (!needs_float(page) || page->sample_format == SAMPLEFORMAT_IEEEFP);
}

uint64_t ff_lfv_tiff_plain_offset(const LFVTiffFile *file, const LFVTiffPage *page, int later)
{
    TIFF *tiff = file->tiff;
    const uint64_t pitch = (uint64_t)page->w * page->samples * page->bits / 8,
                   size = pitch * page->h;
    const uint64_t first = TIFFGetStrileOffset(tiff, 0), file_size = file->size(file->source);
    uint16_t fill_order = 0;
    uint32_t rows = 0;

    TIFFGetFieldDefaulted(tiff, TIFFTAG_FILLORDER, &fill_order);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &rows);
    if (!ff_lfv_tiff_can_be_contiguous(file, page) || !has_plain_rows(page) || !rows ||
        fill_order != FILLORDER_MSB2LSB || first > file_size ||
        (later + UINT64_C(1)) * size > file_size - first)
        return 0;
    for (uint64_t top = 0, strip = 0; top < page->h; top += rows, strip++)
        if (TIFFGetStrileOffset(tiff, strip) != first + top * pitch ||
            TIFFGetStrileByteCount(tiff, strip) < FFMIN(rows, page->h - top) * pitch)
            return 0;
    return first + later * size;
}

/* Samples that fill no whole type are packed from the highest bit down. */
static uint64_t sample_bits(const uint8_t *row, size_t index, int bits)
{
    switch (bits) {
    case 8:
        return row[index];
    case 16:
        return AV_RN16(row + 2 * index);
    case 32:
        return AV_RN32(row + 4 * index);
    case 64:
        return AV_RN64(row + 8 * index);
    default:
        return AV_RB32(row + index * bits / 8) << (index * bits % 8) >> (32 - bits);
    }
}

static float half_to_float(unsigned half)
{
    const int exponent = (int)(half >> 10 & 31), fraction = (int)(half & 1023);
    const float size = exponent == 31 ? (fraction ? NAN : INFINITY)
                       : exponent     ? ldexpf((float)(1024 + fraction), exponent - 25)
                                      : ldexpf((float)fraction, -24);

    return half >> 15 ? -size : size;
}

static float sample_value(const LFVTiffPage *page, uint64_t sample)
{
    const int unused = 64 - page->bits;

    if (page->sample_format == SAMPLEFORMAT_INT)
        return (float)((int64_t)(sample << unused) >> unused);
    if (page->sample_format != SAMPLEFORMAT_IEEEFP)
        return (float)sample;
    return page->bits == 16   ? half_to_float(sample)
           : page->bits == 32 ? av_int2float(sample)
                              : (float)av_int2double(sample);
}

typedef struct Reader {
    LFVTiffFile *file;
    const LFVTiffPage *page;
    int later, channel;
    uint8_t *const *data;
    const int *linesize;
    const AVPixFmtDescriptor *desc;

    /* A strip is a tile as wide as the page. */
    uint32_t tile_w, tile_h;
    tmsize_t size, pitch;
    uint8_t *tile;
} Reader;

/* Copies a row of one of the page's planes to where its samples belong in the picture. */
static void copy_row(const Reader *r, const uint8_t *row, int plane, size_t x, ptrdiff_t y,
                     size_t count)
{
    const LFVTiffPage *page = r->page;
    const size_t stride = is_in_planes(page) ? 1 : page->samples;
    const int is_float = needs_float(page);
    const size_t pixel = r->desc->comp[0].step;

    if (has_plain_rows(page)) {
        memcpy(r->data[0] + y * r->linesize[0] + x * pixel, row, count * pixel);
        return;
    }
    for (int c = 0; c < r->desc->nb_components; c++) {
        const AVComponentDescriptor *to = &r->desc->comp[c];
        const size_t first = is_in_planes(page) ? 0 : r->channel + c;
        uint8_t *dst = r->data[to->plane] + y * r->linesize[to->plane] + x * pixel + to->offset;

        if (is_in_planes(page) && plane != r->channel + c)
            continue;
        for (size_t i = 0; i < count; i++, dst += pixel) {
            const uint64_t sample = sample_bits(row, first + i * stride, page->bits);

            if (is_float)
                AV_WN32(dst, av_float2int(sample_value(page, sample)));
            else if (page->bits > 8)
                AV_WN16(dst, sample);
            else
                *dst = sample;
        }
    }
}

/* Reads what lies a whole number of pictures behind a strip of the page. */
static tmsize_t read_later_strip(const Reader *r, uint32_t strip, tmsize_t size)
{
    const LFVTiffFile *file = r->file;
    const uint64_t picture =
        (uint64_t)r->pitch * r->page->h * (is_in_planes(r->page) ? r->page->samples : 1);
    const uint64_t offset = TIFFGetStrileOffset(file->tiff, strip) + r->later * picture;

    if (file->seek(file->source, offset, SEEK_SET) != offset ||
        file->read(file->source, r->tile, size) != size)
        return -1;
    if (TIFFIsByteSwapped(file->tiff) && r->page->bits == 16)
        TIFFSwabArrayOfShort((uint16_t *)r->tile, size / 2);
    if (TIFFIsByteSwapped(file->tiff) && r->page->bits == 32)
        TIFFSwabArrayOfLong((uint32_t *)r->tile, size / 4);
    if (TIFFIsByteSwapped(file->tiff) && r->page->bits == 64)
        TIFFSwabArrayOfLong8((uint64_t *)r->tile, size / 8);
    return size;
}

static tmsize_t read_tile(const Reader *r, int plane, uint32_t left, uint32_t top, uint32_t rows)
{
    TIFF *tiff = r->file->tiff;

    if (TIFFIsTiled(tiff))
        return TIFFReadTile(tiff, r->tile, left, top, 0, plane);
    if (r->later)
        return read_later_strip(r, TIFFComputeStrip(tiff, top, plane), rows * r->pitch);
    return TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), r->tile, r->size);
}

static int read_plane(const Reader *r, int plane)
{
    const LFVTiffPage *page = r->page;

    for (uint32_t top = 0; top < page->h; top += r->tile_h) {
        for (uint32_t left = 0; left < page->w; left += r->tile_w) {
            const uint32_t rows = FFMIN(r->tile_h, page->h - top);

            if (read_tile(r, plane, left, top, rows) < rows * r->pitch)
                return AVERROR_INVALIDDATA;
            for (uint32_t y = 0; y < rows; y++)
                copy_row(r, r->tile + y * r->pitch, plane, left, top + y,
                         FFMIN(r->tile_w, page->w - left));
        }
    }
    return 0;
}

static int read_stored(Reader *r)
{
    TIFF *tiff = r->file->tiff;
    const LFVTiffPage *page = r->page;
    const int64_t pixel_bits = (int64_t)page->bits * (is_in_planes(page) ? 1 : page->samples);
    int ret = 0;

    if (TIFFIsTiled(tiff)) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &r->tile_w);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &r->tile_h);
    } else {
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &r->tile_h);
        r->tile_w = page->w;
        r->tile_h = FFMIN(r->tile_h, page->h);
    }
    r->size = TIFFIsTiled(tiff) ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    r->pitch = TIFFIsTiled(tiff) ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff);
    if (!r->tile_w || !r->tile_h || r->size > INT_MAX - PADDING || r->pitch > r->size / r->tile_h ||
        8 * r->pitch < r->tile_w * pixel_bits)
        return AVERROR_INVALIDDATA;
    if (!(r->tile = av_malloc(r->size + PADDING)))
        return AVERROR(ENOMEM);
    memset(r->tile + r->size, 0, PADDING);
    if (!is_in_planes(page))
        ret = read_plane(r, 0);
    for (int c = 0; is_in_planes(page) && ret >= 0 && c < r->desc->nb_components; c++)
        ret = read_plane(r, r->channel + c);
    av_free(r->tile);
    return ret;
}

/* Asked for the page's own orientation, libtiff flips nothing. */
static int render(const Reader *r)
{
    const LFVTiffPage *page = r->page;
    const int pitch = (int)(page->w * sizeof(uint32_t));
    uint32_t *pixels = av_malloc_array(page->h, pitch);
    int is_read;

    if (!pixels)
        return AVERROR(ENOMEM);
    is_read =
        TIFFReadRGBAImageOriented(r->file->tiff, page->w, page->h, pixels, page->orientation, 1);
    if (is_read)
        av_image_copy_plane(r->data[0], r->linesize[0], (const uint8_t *)pixels, pitch, pitch,
                            (int)page->h);
    av_free(pixels);
    return is_read ? 0 : AVERROR_INVALIDDATA;
}

int ff_lfv_tiff_read(LFVTiffFile *file, const LFVTiffPage *page, int later, int channel,
                     uint8_t *const data[4], const int linesize[4])
{
    Reader r = { file, page, later, channel, data, linesize, av_pix_fmt_desc_get(page->pix_fmt) };
    int ret;

    av_assert0(channel >= 0 && channel < page->channels);
    av_assert0(!later || ff_lfv_tiff_can_be_contiguous(file, page));
    file->has_damaged_jpeg = 0;
    ret = page->is_rendered ? render(&r) : read_stored(&r);
    return ret >= 0 && file->has_damaged_jpeg ? AVERROR_INVALIDDATA : ret;
}
