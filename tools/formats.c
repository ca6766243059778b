/*
 * Pixel formats by FFmpeg's names.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "formats.h"

// clang-format off
#define FULL(c)         { 1, 0, 0, { c } }
#define SAMPLES(d, s)   .type = (d) > 8 ? LFV_U16 : LFV_U8, .bytes = ((d) + 7) / 8, .depth = (d), .shift = (s)
#define GRAY(d)         SAMPLES(d, 0), .nb_planes = 1, .plane = { FULL(LFV_Y) }
#define SEMI(d, s, h)   SAMPLES(d, s), .nb_planes = 2, \
                        .plane = { FULL(LFV_Y), { 2, 1, h, { LFV_U, LFV_V } } }
#define PLANAR(d, s, w, h, n) SAMPLES(d, s), .nb_planes = (n), \
                        .plane = { FULL(LFV_Y), { 1, w, h, { LFV_U } }, { 1, w, h, { LFV_V } }, FULL(LFV_A) }
#define PACKED(d, n, ...) SAMPLES(d, 0), .rgb = 1, .nb_planes = 1, .plane = { { n, 0, 0, { __VA_ARGS__ } } }

const LFVFormat lfv_formats[] = {
    { "gray",         GRAY(8) },
    { "gray10",       GRAY(10) },
    { "gray12",       GRAY(12) },
    { "gray16",       GRAY(16) },
    { "grayf32",      .type = LFV_F32, .bytes = 4, .depth = 32, .nb_planes = 1, .plane = { FULL(LFV_Y) } },
    { "nv12",         SEMI(8, 0, 1) },
    { "nv16",         SEMI(8, 0, 0) },
    { "p010",         SEMI(10, 6, 1) },
    { "p012",         SEMI(12, 4, 1) },
    { "p016",         SEMI(16, 0, 1) },
    { "p210",         SEMI(10, 6, 0) },
    { "p212",         SEMI(12, 4, 0) },
    { "p216",         SEMI(16, 0, 0) },
    { "yuv420p",      PLANAR(8, 0, 1, 1, 3) },
    { "yuva420p",     PLANAR(8, 0, 1, 1, 4) },
    { "yuv422p",      PLANAR(8, 0, 1, 0, 3) },
    { "yuv444p",      PLANAR(8, 0, 0, 0, 3) },
    { "yuv420p10",    PLANAR(10, 0, 1, 1, 3) },
    { "yuv422p10",    PLANAR(10, 0, 1, 0, 3) },
    { "yuv444p10",    PLANAR(10, 0, 0, 0, 3) },
    { "yuv444p10msb", PLANAR(10, 6, 0, 0, 3) },
    { "yuv444p12msb", PLANAR(12, 4, 0, 0, 3) },
    { "yuv444p16",    PLANAR(16, 0, 0, 0, 3) },
    { "rgb0",         PACKED(8, 4, LFV_R, LFV_G, LFV_B, LFV_PAD) },
    { "bgr0",         PACKED(8, 4, LFV_B, LFV_G, LFV_R, LFV_PAD) },
    { "rgba",         PACKED(8, 4, LFV_R, LFV_G, LFV_B, LFV_A) },
    { "bgra",         PACKED(8, 4, LFV_B, LFV_G, LFV_R, LFV_A) },
    /* Only upload_cuda and decode_cuda put these into CUDA frames. */
    { "gray14",       GRAY(14) },
    { "nv24",         SAMPLES(8, 0), .nb_planes = 2, .plane = { FULL(LFV_Y), { 2, 0, 0, { LFV_U, LFV_V } } } },
    { "yuv410p",      PLANAR(8, 0, 2, 2, 3) },
    { "yuv411p",      PLANAR(8, 0, 2, 0, 3) },
    { "yuv440p",      PLANAR(8, 0, 0, 1, 3) },
    { "yuv420p12",    PLANAR(12, 0, 1, 1, 3) },
    { "yuva444p16",   PLANAR(16, 0, 0, 0, 4) },
    /* Only some filters take these on a GPU, or none. */
    { "gray16be",     GRAY(16), .swapped = 1 },
    { "yuva444p9be",  PLANAR(9, 0, 0, 0, 4), .swapped = 1 },
    { "gbrp",         PLANAR(8, 0, 0, 0, 3), .rgb = 1 },
    { "gbrp14",       PLANAR(14, 0, 0, 0, 3), .rgb = 1 },
    { "gbrp16",       PLANAR(16, 0, 0, 0, 3), .rgb = 1 },
    { "rgb24",        PACKED(8, 3, LFV_R, LFV_G, LFV_B) },
    { "rgba64be",     PACKED(16, 4, LFV_R, LFV_G, LFV_B, LFV_A), .swapped = 1 },
    { 0 },
};

/* They are not in that list, as only one operation takes them. */
static const LFVFormat mosaics[] = {
    { "bayer_rggb8",  GRAY(8),  .rgb = 1, .mosaic = LFV_MOSAIC_RGGB },
    { "bayer_rggb16", GRAY(16), .rgb = 1, .mosaic = LFV_MOSAIC_RGGB },
};
// clang-format on

const LFVFormat *lfv_format_find(const char *name)
{
    for (int i = 0; i < LFV_COUNT(mosaics); i++)
        if (!strcmp(mosaics[i].name, name))
            return &mosaics[i];
    for (const LFVFormat *f = lfv_formats; f->name; f++)
        if (!strcmp(f->name, name))
            return f;
    return NULL;
}
