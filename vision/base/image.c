/*
 * Pixel formats, pictures, and access to their rows.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "border.h"
#include "image.h"

LFVExtent lfv_extent(const LFVFormat *fmt, int plane, int w, int h)
{
    const LFVLayout *layout = &fmt->plane[plane];
    LFVExtent e = { .w = LFV_SHIFT_UP(w, layout->log2_w), .h = LFV_SHIFT_UP(h, layout->log2_h) };

    e.pixel = layout->channels * fmt->bytes;
    e.samples = e.w * layout->channels;
    e.bytes = e.w * e.pixel;
    return e;
}

LFVFormat lfv_planar_format(int depth, int rgb, int nb_planes)
{
    LFVFormat fmt = { .name = "planar",
                      .type = depth > 8 ? LFV_U16 : LFV_U8,
                      .bytes = LFV_DIV_UP(depth, 8),
                      .depth = depth,
                      .rgb = rgb,
                      .nb_planes = nb_planes };

    for (int p = 0; p < nb_planes; p++)
        fmt.plane[p] = (LFVLayout){ .channels = 1, .component = { p } };
    return fmt;
}

int lfv_black(const LFVFormat *fmt, int component)
{
    return !fmt->rgb && (component == LFV_U || component == LFV_V) ? 1 << (fmt->depth - 1) : 0;
}

unsigned lfv_channels(const LFVFormat *fmt, int plane, unsigned planes)
{
    unsigned channels = 0;

    for (int c = 0; c < fmt->plane[plane].channels; c++)
        channels |= ((planes & 15) >> fmt->plane[plane].component[c] & 1) << c;
    return channels;
}

LFVImage lfv_image_crop(const LFVFormat *fmt, const LFVImage *image, int x, int y, int w, int h)
{
    LFVImage view = *image;

    for (int p = 0; p < fmt->nb_planes; p++) {
        const LFVLayout *layout = &fmt->plane[p];

        view.data[p] = lfv_row(image, p, y >> layout->log2_h) +
                       (x >> layout->log2_w) * layout->channels * fmt->bytes;
    }
    view.w = w;
    view.h = h;
    return view;
}

size_t lfv_image_layout(LFVImage *image, const LFVFormat *fmt, int w, int h, uint8_t *base)
{
    size_t size = 0;

    *image = (LFVImage){ .w = w, .h = h };
    for (int p = 0; p < fmt->nb_planes; p++) {
        LFVExtent e = lfv_extent(fmt, p, w, h);

        image->data[p] = base ? base + size : NULL;
        image->pitch[p] = LFV_ALIGN(e.bytes, 128);
        size += image->pitch[p] * e.h;
    }
    return size;
}

void lfv_copy_plane(const LFVFormat *fmt, int plane, const LFVImage *dst, const LFVImage *src)
{
    LFVExtent e = lfv_extent(fmt, plane, src->w, src->h);

    for (int y = 0; y < e.h; y++)
        memcpy(lfv_row(dst, plane, y), lfv_row(src, plane, y), e.bytes);
}

void lfv_copy_other_planes(const LFVFormat *fmt, const LFVImage *dst, const LFVImage *src,
                           int planes)
{
    for (int p = 0; p < fmt->nb_planes; p++)
        if (!lfv_channels(fmt, p, planes))
            lfv_copy_plane(fmt, p, dst, src);
}

void lfv_copy_other_channels(const LFVFormat *fmt, int plane, unsigned channels, uint8_t *dst,
                             const uint8_t *src, int n)
{
    int pixel = fmt->plane[plane].channels * fmt->bytes;

    if (!channels) {
        memmove(dst, src, (size_t)n * pixel);
        return;
    }
    for (int b = 0; b < pixel; b++)
        if (!(channels >> (b / fmt->bytes) & 1))
            for (int i = b; i < n * pixel; i += pixel)
                dst[i] = src[i];
}

LFV_ROW_FUNCTION(void, widen, (uint16_t *restrict words, const uint8_t *restrict bytes, int n),
                 (words, bytes, n))
{
    for (int i = 0; i < n; i++)
        words[i] = bytes[i];
}

void lfv_widen_samples(int bytes, uint16_t *words, const void *samples, int n)
{
    if (bytes == 1)
        widen(words, samples, n);
    else
        memcpy(words, samples, n * sizeof(*words));
}

LFV_ROW_FUNCTION(void, read_levels,
                 (LFVFormat fmt, uint32_t *restrict levels, const uint8_t *restrict src, int n),
                 (fmt, levels, src, n))
{
    uint32_t max_value = lfv_max_value(&fmt);

    if (fmt.type == LFV_U8) {
        for (int i = 0; i < n; i++)
            levels[i] = src[i];
    } else if (fmt.type == LFV_U16) {
        for (ptrdiff_t i = 0; i < n; i++) {
            uint16_t word;

            memcpy(&word, src + 2 * i, 2);
            word = (fmt.swapped ? __builtin_bswap16(word) : word) >> fmt.shift;
            levels[i] = LFV_MIN(word, max_value);
        }
    } else {
        memcpy(levels, src, n * sizeof(*levels));
    }
}

LFV_INLINE void write_levels_as(int clip, LFVFormat fmt, uint8_t *restrict dst,
                                const uint32_t *restrict levels, int n)
{
    const int32_t max_value = lfv_max_value(&fmt), *signed_levels = (const int32_t *)levels;

    if (fmt.type == LFV_U8) {
        for (int i = 0; i < n; i++)
            dst[i] = clip ? LFV_CLIP(signed_levels[i], 0, 255) : signed_levels[i];
    } else if (fmt.type == LFV_U16) {
        for (ptrdiff_t i = 0; i < n; i++) {
            uint16_t word = clip ? LFV_CLIP(signed_levels[i], 0, max_value) : signed_levels[i];

            word <<= fmt.shift;
            word = fmt.swapped ? __builtin_bswap16(word) : word;
            memcpy(dst + 2 * i, &word, 2);
        }
    } else {
        memcpy(dst, levels, n * sizeof(*levels));
    }
}

LFV_ROW_FUNCTION(void, write_levels,
                 (int clip, LFVFormat fmt, uint8_t *dst, const uint32_t *levels, int n),
                 (clip, fmt, dst, levels, n))
{
    if (clip)
        write_levels_as(1, fmt, dst, levels, n);
    else
        write_levels_as(0, fmt, dst, levels, n);
}

void lfv_read_levels(const LFVFormat *fmt, uint32_t *levels, const uint8_t *src, int n)
{
    read_levels(*fmt, levels, src, n);
}

void lfv_write_levels(const LFVFormat *fmt, uint8_t *dst, const uint32_t *levels, int n)
{
    write_levels(0, *fmt, dst, levels, n);
}

void lfv_write_clipped_levels(const LFVFormat *fmt, uint8_t *dst, const uint32_t *levels, int n)
{
    write_levels(1, *fmt, dst, levels, n);
}

void lfv_repeat_pixel(uint8_t *dst, const void *value, int pixel, int n)
{
    if (pixel == 1) {
        memset(dst, *(const uint8_t *)value, n);
        return;
    }
    if (n)
        memcpy(dst, value, pixel);
    for (int done = 1; done < n; done *= 2)
        memcpy(dst + done * pixel, dst, (size_t)LFV_MIN(done, n - done) * pixel);
}

void lfv_extend_row(uint8_t *row, int n, int pixel, int left, int right, int border,
                    const void *fill)
{
    if (border >= LFV_BORDER_ZERO) {
        lfv_repeat_pixel(row - left * pixel, fill, pixel, left);
        lfv_repeat_pixel(row + n * pixel, fill, pixel, right);
        return;
    }
    for (int i = -left; i < right; i++) {
        int x = i < 0 ? i : n + i;

        memcpy(row + x * pixel, row + lfv_border_index(x, n, border) * pixel, pixel);
    }
}
