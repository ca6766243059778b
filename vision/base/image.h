/*
 * Pixel formats, pictures, and access to their rows.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BASE_IMAGE_H
#define LFV_VISION_BASE_IMAGE_H

#include "color.h"
#include "cpu.h"

/** The bit of each component in the planes option. */
enum LFVComponent {
    LFV_Y,
    LFV_U,
    LFV_V,
    LFV_A,
    LFV_PAD, ///< carries nothing, and is always copied
    LFV_G = LFV_Y,
    LFV_B = LFV_U,
    LFV_R = LFV_V,
};

#define LFV_COLOR_PLANES 7 /* all but alpha */

typedef struct LFVLayout {
    int channels;       ///< samples interleaved in one pixel
    int log2_w, log2_h; ///< subsampling
    int component[4];   ///< what each channel holds
} LFVLayout;

enum LFVSampleType {
    LFV_U8,
    LFV_U16,
    LFV_F32,
};

/** A Bayer format is RGB with one sample a pixel. Only convert takes it. */
enum LFVMosaic {
    LFV_NO_MOSAIC,
    /* In the order of the red pixel's place among the first four. */
    LFV_MOSAIC_RGGB,
    LFV_MOSAIC_GRBG,
    LFV_MOSAIC_GBRG,
    LFV_MOSAIC_BGGR,
};

typedef struct LFVFormat {
    const char *name; ///< FFmpeg's
    int type;         ///< an LFVSampleType
    int bytes;        ///< of one sample
    int depth;        ///< bits in a level
    int shift;        ///< unused bits below the level
    int swapped;      ///< samples are not in the host's byte order
    int rgb;
    int palette;          ///< data[1] holds 256 ARGB words; for measuring only
    int stands_for_float; ///< its levels are floats on a scale that changes with each picture
    int nb_planes;
    LFVLayout plane[LFV_MAX_PLANES];
    int mosaic; ///< an LFVMosaic
} LFVFormat;

/** What a task expects of the pictures at one input, or promises of those at one output. */
typedef struct LFVSpec {
    LFVFormat fmt;
    int w, h;
    LFVColor color; ///< only for a task that reads_color
} LFVSpec;

/** A picture in host or device memory. On the host a pitch may be negative. */
typedef struct LFVImage {
    uint8_t *data[LFV_MAX_PLANES];
    ptrdiff_t pitch[LFV_MAX_PLANES];
    int w, h;
} LFVImage;

/** The measures of one plane. */
typedef struct LFVExtent {
    int w, h;
    int pixel;   ///< bytes in a pixel
    int samples; ///< in a row
    int bytes;   ///< in a row
} LFVExtent;

static inline int lfv_is_float(const LFVFormat *fmt)
{
    return fmt->type == LFV_F32;
}

/** Whether there are chroma planes: it is neither gray nor RGB. */
static inline int lfv_is_yuv(const LFVFormat *fmt)
{
    return !fmt->rgb && fmt->nb_planes > 1;
}

static inline int lfv_is_planar_rgb(const LFVFormat *fmt)
{
    return fmt->rgb && fmt->nb_planes > 1;
}

/** The sample type as it stands in the names of kernels. */
static inline const char *lfv_type_name(const LFVFormat *fmt)
{
    static const char *const names[] = { [LFV_U8] = "u8", [LFV_U16] = "u16", [LFV_F32] = "f32" };

    return names[fmt->type];
}

/** The highest level of an integer format, such as 255 at 8 bits; 0 for float. */
static inline int lfv_max_value(const LFVFormat *fmt)
{
    return lfv_is_float(fmt) ? 0 : (1 << fmt->depth) - 1;
}

/** Whether each sample's bytes are its level as they stand: no swap, shift or spare bits. */
static inline int lfv_holds_plain_levels(const LFVFormat *fmt)
{
    return !lfv_is_float(fmt) && !fmt->swapped && fmt->depth == 8 * fmt->bytes;
}

/** The level in a 16-bit sample as it is stored. */
LFV_INLINE uint32_t lfv_level_of_word(const LFVFormat *fmt, uint32_t word)
{
    const uint32_t level = (fmt->swapped ? (word >> 8 | word << 8) & 0xFFFF : word) >> fmt->shift;

    return LFV_MIN(level, (1u << fmt->depth) - 1);
}

/** The level of one sample in a row of an integer format. */
LFV_INLINE uint32_t lfv_level_at(const LFVFormat *fmt, const uint8_t *row, int index)
{
    return fmt->bytes == 1 ? row[index] : lfv_level_of_word(fmt, lfv_sample(2, row, index));
}

static inline uint8_t *lfv_row(const LFVImage *image, int plane, int y)
{
    return image->data[plane] + y * image->pitch[plane];
}

LFVExtent lfv_extent(const LFVFormat *fmt, int plane, int w, int h);

/** A format without subsampling, whose planes hold the first components, one each. */
LFVFormat lfv_planar_format(int depth, int rgb, int nb_planes);

/** The level of black in a component: 0, or the middle for chroma. */
int lfv_black(const LFVFormat *fmt, int component);

/** The channels of a plane, a bit each, whose components are set in planes. */
unsigned lfv_channels(const LFVFormat *fmt, int plane, unsigned planes);

/** A view of part of an image. Chroma starts at the sample that covers (x, y). */
LFVImage lfv_image_crop(const LFVFormat *fmt, const LFVImage *image, int x, int y, int w, int h);

/** Lays out planes one after another from base, and returns the bytes that they take. */
size_t lfv_image_layout(LFVImage *image, const LFVFormat *fmt, int w, int h, uint8_t *base);

void lfv_copy_plane(const LFVFormat *fmt, int plane, const LFVImage *dst, const LFVImage *src);

/** Copies the planes that have no channel in planes. */
void lfv_copy_other_planes(const LFVFormat *fmt, const LFVImage *dst, const LFVImage *src,
                           int planes);

/** Copies the channels of n pixels that are not set in channels. */
void lfv_copy_other_channels(const LFVFormat *fmt, int plane, unsigned channels, uint8_t *dst,
                             const uint8_t *src, int n);

/** Copies n samples of 1 or 2 bytes, as lfv_sample() reads them, into words. */
void lfv_widen_samples(int bytes, uint16_t *words, const void *samples, int n);

/** Unpacks n samples into levels. A float is passed as its bits. */
void lfv_read_levels(const LFVFormat *fmt, uint32_t *levels, const uint8_t *src, int n);
void lfv_write_levels(const LFVFormat *fmt, uint8_t *dst, const uint32_t *levels, int n);

/** The same, for signed numbers that may lie outside the levels. Floats stay as they are. */
void lfv_write_clipped_levels(const LFVFormat *fmt, uint8_t *dst, const uint32_t *levels, int n);

/** Writes one pixel of this many bytes n times. */
void lfv_repeat_pixel(uint8_t *dst, const void *value, int pixel, int n);

/**
 * Extends a row of n pixels by left and right pixels on its two sides.
 * @param fill one pixel, for the constant borders
 */
void lfv_extend_row(uint8_t *row, int n, int pixel, int left, int right, int border,
                    const void *fill);

#endif /* LFV_VISION_BASE_IMAGE_H */
