/*
 * The gray value of a pixel.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "gray.h"

#define PIECE 256

static uint32_t rgb_to_gray(uint32_t r, uint32_t g, uint32_t b)
{
    return (LFV_GRAY_R * r + LFV_GRAY_G * g + LFV_GRAY_B * b + 16384) >> 15;
}

static void read_palette(uint32_t *gray, const uint8_t *indices, const uint8_t *palette, int n)
{
    for (int i = 0; i < n; i++) {
        uint32_t argb;

        memcpy(&argb, palette + 4 * indices[i], 4);
        gray[i] = rgb_to_gray(argb >> 16 & 255, argb >> 8 & 255, argb & 255);
    }
}

static void read_mixed(const LFVFormat *fmt, uint32_t *gray, const LFVImage *image, int x, int y,
                       int n)
{
    uint32_t levels[4 * PIECE];

    for (int i = 0; i < n; i++)
        gray[i] = 1 << 14;
    for (int p = 0; p < fmt->nb_planes; p++) {
        int channels = fmt->plane[p].channels;

        if (!lfv_channels(fmt, p, fmt->rgb ? LFV_COLOR_PLANES : 1))
            continue;
        lfv_read_levels(fmt, levels, lfv_row(image, p, y) + x * channels * fmt->bytes,
                        n * channels);
        for (int c = 0; c < channels; c++) {
            int component = fmt->plane[p].component[c];
            uint32_t luma = component == LFV_Y ? 1 << 15 : 0;
            uint32_t share = fmt->rgb ? lfv_gray_share(component) : luma;

            for (int i = 0; share && i < n; i++)
                gray[i] += share * levels[i * channels + c];
        }
    }
    for (int i = 0; i < n; i++)
        gray[i] >>= 15;
}

void lfv_read_gray(const LFVFormat *fmt, uint32_t *gray, const LFVImage *image, int x, int y, int n)
{
    if (fmt->palette)
        read_palette(gray, lfv_row(image, 0, y) + x, image->data[1], n);
    else if (!fmt->rgb && fmt->plane[0].channels == 1)
        lfv_read_levels(fmt, gray, lfv_row(image, 0, y) + x * fmt->bytes, n);
    else
        for (int i = 0; i < n; i += PIECE)
            read_mixed(fmt, gray + i, image, x + i, y, LFV_MIN(PIECE, n - i));
}

static int holds_gray_samples(const LFVFormat *fmt)
{
    return !fmt->palette && !fmt->rgb && fmt->plane[0].channels == 1 && lfv_holds_plain_levels(fmt);
}

/* The plain format that such samples have. */
static LFVFormat sample_format(const LFVFormat *fmt)
{
    return (LFVFormat){ .type = fmt->type, .bytes = fmt->bytes, .depth = fmt->depth };
}

const void *lfv_gray_samples(const LFVFormat *fmt, void *buffer, const LFVImage *image, int x0,
                             int x1, int y)
{
    LFVFormat plain;

    if (holds_gray_samples(fmt))
        return lfv_row(image, 0, y);
    plain = sample_format(fmt);
    for (int x = x0; x < x1; x += PIECE) {
        uint32_t gray[PIECE];

        lfv_read_gray(fmt, gray, image, x, y, LFV_MIN(PIECE, x1 - x));
        lfv_write_levels(&plain, (uint8_t *)buffer + x * fmt->bytes, gray, LFV_MIN(PIECE, x1 - x));
    }
    return buffer;
}

void *lfv_gray_target(const LFVFormat *fmt, void *buffer, const LFVImage *dst, int y)
{
    return holds_gray_samples(fmt) ? lfv_row(dst, 0, y) : buffer;
}

/* A plane's pixels, with each gray value in all channels but chroma. */
static void write_piece(const LFVFormat *fmt, int p, uint8_t *dst, const void *samples, int n)
{
    const LFVLayout *layout = &fmt->plane[p];
    const LFVFormat plain = sample_format(fmt);
    uint32_t gray[PIECE], levels[4 * PIECE];

    lfv_read_levels(&plain, gray, samples, n);
    for (int c = 0; c < layout->channels && layout->channels > 1; c++) {
        uint32_t neutral = lfv_black(fmt, layout->component[c]);

        for (int i = 0; i < n; i++)
            levels[i * layout->channels + c] = neutral ? neutral : gray[i];
    }
    lfv_write_levels(fmt, dst, layout->channels > 1 ? levels : gray, n * layout->channels);
}

static void write_neutral(const LFVFormat *fmt, uint8_t *dst, int samples)
{
    const uint32_t level = lfv_black(fmt, LFV_U);
    uint8_t sample[2];

    lfv_write_levels(fmt, sample, &level, 1);
    lfv_repeat_pixel(dst, sample, fmt->bytes, samples);
}

void lfv_write_gray(const LFVFormat *fmt, const LFVImage *dst, const LFVImage *src, int y,
                    const void *samples)
{
    for (int p = samples == lfv_row(dst, 0, y); p < fmt->nb_planes; p++) {
        const LFVExtent e = lfv_extent(fmt, p, dst->w, dst->h);
        const int row = y >> fmt->plane[p].log2_h;
        uint8_t *out = lfv_row(dst, p, row);

        if (row << fmt->plane[p].log2_h != y)
            continue;
        if (lfv_channels(fmt, p, fmt->rgb ? LFV_COLOR_PLANES : 1 << LFV_Y))
            for (int x = 0; x < e.w; x += PIECE)
                write_piece(fmt, p, out + x * e.pixel, (const uint8_t *)samples + x * fmt->bytes,
                            LFV_MIN(PIECE, e.w - x));
        else if (lfv_channels(fmt, p, LFV_COLOR_PLANES))
            write_neutral(fmt, out, e.samples);
        lfv_copy_other_channels(fmt, p, lfv_channels(fmt, p, LFV_COLOR_PLANES), out,
                                lfv_row(src, p, row), e.w);
    }
}
