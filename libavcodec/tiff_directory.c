/*
 * The head and the directories of a TIFF file that is written. libtiff would have to read the file
 * back to link its directories, and would put them between the pictures.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>
#include <tiff.h>

#include "libavutil/avassert.h"
#include "libavutil/imgutils.h"
#include "libavutil/pixdesc.h"

#include "libavcodec/bytestream.h"
#include "tiff_directory.h"

/* Where things are in the head. */
#define BITS_AT        8
#define DESCRIPTION_AT 16
#define DIRECTORY_AT   (DESCRIPTION_AT + LFV_TIFF_DESCRIPTION_SIZE)

_Static_assert(DIRECTORY_AT + LFV_TIFF_DIRECTORY_SIZE == LFV_TIFF_HEAD_SIZE, "The head is full");

static int sample_bits(const AVPixFmtDescriptor *desc)
{
    return FFALIGN(desc->comp[0].depth, 8);
}

static void put_directory(uint8_t *directory, const LFVTiffPicture *picture, uint32_t pixels,
                          uint32_t description_size, uint32_t next)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(picture->pix_fmt);
    const int samples = desc->nb_components;
    const struct {
        int tag, type;
        uint32_t count, value; ///< a count of 0 leaves the entry out
    } entries[] = {
        { TIFFTAG_IMAGEWIDTH, TIFF_LONG, 1, picture->w },
        { TIFFTAG_IMAGELENGTH, TIFF_LONG, 1, picture->h },
        { TIFFTAG_BITSPERSAMPLE, TIFF_SHORT, samples, samples > 1 ? BITS_AT : sample_bits(desc) },
        { TIFFTAG_COMPRESSION, TIFF_SHORT, 1, COMPRESSION_NONE },
        { TIFFTAG_PHOTOMETRIC, TIFF_SHORT, 1,
          samples > 1 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK },
        { TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII, description_size, DESCRIPTION_AT },
        { TIFFTAG_STRIPOFFSETS, TIFF_LONG, 1, pixels },
        { TIFFTAG_SAMPLESPERPIXEL, TIFF_SHORT, 1, samples },
        { TIFFTAG_ROWSPERSTRIP, TIFF_LONG, 1, picture->h },
        { TIFFTAG_STRIPBYTECOUNTS, TIFF_LONG, 1,
          av_image_get_buffer_size(picture->pix_fmt, picture->w, picture->h, 1) },
        { TIFFTAG_EXTRASAMPLES, TIFF_SHORT, samples == 4, EXTRASAMPLE_UNASSALPHA },
        { TIFFTAG_SAMPLEFORMAT, TIFF_SHORT, !!(desc->flags & AV_PIX_FMT_FLAG_FLOAT),
          SAMPLEFORMAT_IEEEFP },
    };
    uint8_t *at = directory + 2;
    int count = 0;

    memset(directory, 0, LFV_TIFF_DIRECTORY_SIZE);
    for (size_t i = 0; i < FF_ARRAY_ELEMS(entries); i++) {
        if (!entries[i].count)
            continue;
        bytestream_put_le16(&at, entries[i].tag);
        bytestream_put_le16(&at, entries[i].type);
        bytestream_put_le32(&at, entries[i].count);
        bytestream_put_le32(&at, entries[i].value);
        count++;
    }
    bytestream_put_le32(&at, next);
    av_assert0(at <= directory + LFV_TIFF_DIRECTORY_SIZE);
    AV_WL16(directory, count);
}

void ff_lfv_tiff_put_directory(uint8_t directory[LFV_TIFF_DIRECTORY_SIZE],
                               const LFVTiffPicture *picture, uint32_t pixels, uint32_t next)
{
    put_directory(directory, picture, pixels, 0, next);
}

void ff_lfv_tiff_put_head(uint8_t head[LFV_TIFF_HEAD_SIZE], const LFVTiffPicture *picture,
                          const char *description, uint32_t next)
{
    const size_t length = strlen(description);
    uint8_t *at = head;

    av_assert0(length < LFV_TIFF_DESCRIPTION_SIZE);
    memset(head, 0, DIRECTORY_AT);
    bytestream_put_le16(&at, TIFF_LITTLEENDIAN);
    bytestream_put_le16(&at, TIFF_VERSION_CLASSIC);
    bytestream_put_le32(&at, DIRECTORY_AT);
    while (at < head + DESCRIPTION_AT)
        bytestream_put_le16(&at, sample_bits(av_pix_fmt_desc_get(picture->pix_fmt)));
    memcpy(at, description, length + 1);
    put_directory(head + DIRECTORY_AT, picture, LFV_TIFF_HEAD_SIZE, length ? length + 1 : 0, next);
}
