/*
 * Random pictures, and a plain way to read them that shares nothing with the product.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <string.h>

#include "harness.h"

#define GUARD 256

void shrink(Case *c, double cost)
{
    while ((double)c->w * c->h * cost > 6e6 && c->w * c->h > 1) {
        if (c->h == 1 || (c->w > 1 && one_in(c, 2)))
            c->w = (c->w + 1) / 2;
        else
            c->h = (c->h + 1) / 2;
    }
}

void picture_alloc(Case *c, Picture *picture, const LFVSpec *spec, uint64_t layout, int flipped)
{
    int ragged = !lfv_random_in(&layout, 0, 5), cropped = lfv_random_in(&layout, 0, 1);
    size_t offset[LFV_MAX_PLANES] = { 0 };

    *picture = (Picture){ .fmt = spec->fmt, .image = { .w = spec->w, .h = spec->h } };
    for (int p = 0; p < spec->fmt.nb_planes; p++) {
        LFVExtent e = lfv_extent(&spec->fmt, p, spec->w, spec->h);
        int pitch = ragged ? e.bytes + spec->fmt.bytes * pick(c, 0, 9)
                           : LFV_ALIGN(e.bytes, 16) + 16 * lfv_random_in(&layout, 0, 3);

        offset[p] = LFV_ALIGN(picture->size, 16) + GUARD +
                    (ragged ? spec->fmt.bytes * pick(c, 0, 15)
                            : cropped * e.pixel * lfv_random_in(&layout, 0, 15));
        picture->size = offset[p] + (size_t)pitch * e.h;
        picture->image.pitch[p] = flipped ? -pitch : pitch;
        offset[p] += flipped ? (size_t)pitch * (e.h - 1) : 0;
    }
    picture->size = LFV_ALIGN(picture->size, 16) + GUARD;
    picture->memory = must(malloc(picture->size));
    for (size_t i = 0; i < picture->size; i += 8) {
        uint64_t noise = lfv_random(&c->seed);

        memcpy(picture->memory + i, &noise, 8);
    }
    for (int p = 0; p < spec->fmt.nb_planes; p++)
        picture->image.data[p] = picture->memory + offset[p];
}

int picture_guards_differ(const Picture *picture, const uint8_t *before)
{
    uint8_t *masked = must(malloc(picture->size));
    int differ;

    memcpy(masked, before, picture->size);
    for (int p = 0; p < picture->fmt.nb_planes; p++) {
        LFVExtent e = lfv_extent(&picture->fmt, p, picture->image.w, picture->image.h);

        for (int y = 0; y < e.h; y++)
            memcpy(masked + (lfv_row(&picture->image, p, y) - picture->memory),
                   lfv_row(&picture->image, p, y), e.bytes);
    }
    differ = memcmp(masked, picture->memory, picture->size) != 0;
    free(masked);
    return differ;
}

static uint8_t *sample_at(const LFVFormat *fmt, const LFVImage *image, int p, int channel, int x,
                          int y)
{
    return image->data[p] + y * image->pitch[p] +
           (x * fmt->plane[p].channels + channel) * fmt->bytes;
}

uint32_t word_at(const LFVFormat *fmt, const LFVImage *image, int p, int channel, int x, int y)
{
    const uint8_t *at = sample_at(fmt, image, p, channel, x, y);
    uint32_t word = 0;

    for (int b = 0; b < fmt->bytes; b++)
        word |= (uint32_t)at[fmt->swapped ? fmt->bytes - 1 - b : b] << 8 * b;
    return word;
}

double level_at(const LFVFormat *fmt, const LFVImage *image, int p, int channel, int x, int y)
{
    uint32_t word = word_at(fmt, image, p, channel, x, y);
    float real;

    memcpy(&real, &word, sizeof(real));
    return lfv_is_float(fmt) ? (double)real : fmin(word >> fmt->shift, lfv_max_value(fmt));
}

int gray_of(const LFVFormat *fmt, const LFVImage *image, int x, int y)
{
    double of[LFV_PAD + 1] = { 0 };

    if (!fmt->rgb)
        return (int)level_at(fmt, image, 0, 0, x, y);
    for (int p = 0; p < fmt->nb_planes; p++)
        for (int i = 0; i < fmt->plane[p].channels; i++)
            of[fmt->plane[p].component[i]] = level_at(fmt, image, p, i, x, y);
    return (int)floor((9798 * of[LFV_R] + 19235 * of[LFV_G] + 3735 * of[LFV_B]) / 32768 + 0.5);
}

/* Rings two pixels apart, each cut open and led into the next. */
static int on_spiral(int x, int y, int w, int h)
{
    int ring = LFV_MIN(LFV_MIN(x, w - 1 - x), LFV_MIN(y, h - 1 - y));

    return (ring % 2 == 0) != (x == ring && y == ring + 1);
}

static double brightness(Case *c, int x, int y, double density, int patch)
{
    uint64_t place = (uint64_t)(x / patch) * 7919 + y / patch + patch;

    if (c->move)
        return c->is_blank ? density : moved_scene_at(c, x, y);
    switch (c->content) {
    case CONTENT_EXTREMES:
        return lfv_random_real(&c->seed) < density;
    case CONTENT_FEW_LEVELS:
        return pick(c, 0, 2) * 100 / 255.0;
    case CONTENT_FLAT:
        return density < 0.3 ? 1 : density;
    case CONTENT_PATCHES:
        return lfv_random_real(&place);
    case CONTENT_CHECKERBOARD:
        return (x + y) % 2;
    case CONTENT_SPIRAL:
        return on_spiral(x, y, c->w, c->h);
    default:
        return lfv_random_real(&c->seed);
    }
}

static float any_float(Case *c, float brightness, double middle, int patch)
{
    static const float special[] = { NAN, -NAN, INFINITY, -INFINITY, -0.0f, 1e-42f };

    if (patch % 2 && one_in(c, patch * patch))
        return special[pick(c, 0, LFV_COUNT(special) - 1)];
    return (float)((brightness - middle) * (patch % 3 ? 1000 : pow(10, patch - 26)));
}

void picture_paint(Case *c, const Picture *picture)
{
    const LFVFormat *fmt = &picture->fmt;
    double density = lfv_random_real(&c->seed);
    int patch = pick(c, 2, 50);

    if (c->move)
        c->move(c);
    for (int p = 0; p < fmt->nb_planes; p++) {
        LFVExtent e = lfv_extent(fmt, p, c->w, c->h);

        for (int i = 0; i < e.samples * e.h; i++) {
            int x = i % e.samples / fmt->plane[p].channels, y = i / e.samples;
            uint8_t *at = sample_at(fmt, &picture->image, p, i % fmt->plane[p].channels, x, y);
            float real = (float)brightness(c, x, y, density, patch);
            /* The bits below a level are not promised to be zero. */
            uint32_t word = (uint32_t)lrint(real * (double)lfv_max_value(fmt)) << fmt->shift |
                            pick(c, 0, (1 << fmt->shift) - 1);

            /* Nor are those above it, in a raw file. */
            if (fmt->type == LFV_U16 && !fmt->shift && word == (uint32_t)lfv_max_value(fmt))
                word += (x * 997 + y * 131) % (0x10000 - word);
            if (c->has_any_floats)
                real = any_float(c, real, density, patch);
            if (lfv_is_float(fmt))
                memcpy(&word, &real, sizeof(word));
            for (int b = 0; b < fmt->bytes; b++)
                at[fmt->swapped ? fmt->bytes - 1 - b : b] = word >> 8 * b;
        }
    }
}

int walk_inside(int i, int n, int border)
{
    while (i < 0 || i >= n) {
        if (border == LFV_BORDER_ZERO || border == LFV_BORDER_IGNORE)
            return -1;
        if (border == LFV_BORDER_WRAP)
            i += i < 0 ? n : -n;
        else if (border == LFV_BORDER_REFLECT)
            i = i < 0 ? -1 - i : 2 * n - 1 - i;
        else if (border == LFV_BORDER_MIRROR && n > 1)
            i = i < 0 ? -i : 2 * n - 2 - i;
        else
            i = i < 0 ? 0 : n - 1;
    }
    return i;
}

int shortest_side(const Case *c, int vertical)
{
    int side = LFV_MAX_SIDE;

    for (int p = 0; p < c->fmt.nb_planes; p++) {
        const LFVExtent e = lfv_extent(&c->fmt, p, c->w, c->h);

        side = LFV_MIN(side, vertical ? e.h : e.w);
    }
    return side;
}

static int compare_channel(const Case *c, const Channel *ch, const LFVImage *dst,
                           const LFVImage *src, const double *want, double tolerance)
{
    for (int i = 0; i < ch->w * ch->h; i++) {
        int x = i % ch->w, y = i / ch->w;
        uint32_t word = word_at(&c->fmt, dst, ch->plane, ch->channel, x, y);
        double got = level_at(&c->fmt, dst, ch->plane, ch->channel, x, y);

        if (!want) {
            EXPECT(word == word_at(&c->fmt, src, ch->plane, ch->channel, x, y),
                   "component %d is no copy at (%d, %d)", ch->component, x, y);
            continue;
        }
        EXPECT(got == want[i] || fabs(got - want[i]) <= tolerance || (isnan(got) && isnan(want[i])),
               "component %d at (%d, %d) is %.8g, not %.8g", ch->component, x, y, got, want[i]);
        EXPECT(lfv_is_float(&c->fmt) || word >> c->fmt.shift == got ||
                   word == word_at(&c->fmt, src, ch->plane, ch->channel, x, y),
               "(%d, %d) is above the maximum value", x, y);
        EXPECT(!(word & ((1u << c->fmt.shift) - 1)), "low bits are set at (%d, %d)", x, y);
    }
    return 0;
}

int verify_channels(Case *c, const LFVImage *dst, const LFVImage *src, int planes, double tolerance,
                    void (*expect)(Case *c, const Channel *channel, double *out, const void *arg),
                    const void *arg)
{
    double *in = must(calloc(2 * c->w * c->h, sizeof(*in))), *want = in + c->w * c->h;
    int failed = 0;

    for (int p = 0; p < c->fmt.nb_planes; p++) {
        for (int k = 0; !failed && k < c->fmt.plane[p].channels; k++) {
            LFVExtent e = lfv_extent(&c->fmt, p, c->w, c->h);
            Channel ch = { p, k, c->fmt.plane[p].component[k], e.w, e.h, 0, in };
            int chosen = planes >> ch.component & 1;

            if (!c->fmt.rgb && (ch.component == LFV_U || ch.component == LFV_V))
                ch.black = pow(2, c->fmt.depth - 1);
            for (int i = 0; i < e.w * e.h; i++)
                in[i] = level_at(&c->fmt, src, p, k, i % e.w, i / e.w);
            if (chosen)
                expect(c, &ch, want, arg);
            failed = compare_channel(c, &ch, dst, src, chosen ? want : NULL, tolerance);
        }
    }
    free(in);
    return failed;
}

/* inf - inf is a NaN whose bits are each processor's own. */
int same_bytes(const Case *c, const uint8_t *a, const uint8_t *b, size_t size)
{
    for (size_t i = 0; i < size; i += 4) {
        float x, y;

        memcpy(&x, a + i, 4);
        memcpy(&y, b + i, 4);
        if (memcmp(a + i, b + i, 4) != 0 && !(lfv_is_float(&c->fmt) && isnan(x) && isnan(y)))
            return 0;
    }
    return 1;
}

LFVImage *image_of(const LFVTask *task, LFVJob *job, int i)
{
    return i < task->nb_inputs ? &job->src[i] : &job->dst[i - task->nb_inputs];
}

LFVImage picture_image_at(const Picture *picture, uint8_t *memory)
{
    LFVImage image = picture->image;

    for (int p = 0; p < LFV_MAX_PLANES && image.data[p]; p++)
        image.data[p] = memory + (image.data[p] - picture->memory);
    return image;
}
