/*
 * What the benchmark times of register, match and piv.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "bench.h"
#include "vision/match/match.h"
#include "vision/piv/piv.h"
#include "vision/register/register.h"

/* The texture of the frames, from a corner that lies between their pixels. */
static LFVGrayPlane texture_from(double left, double top, int w, int h, const LFVSpec *in)
{
    static uint16_t levels[1920 * 1080];
    const LFVGrayPlane plane = { levels, w, h };

    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++)
            lfv_plane_row(&plane, y)[x] =
                (uint16_t)lrint(lfv_texture(left + x, top + y) * lfv_max_value(&in->fmt));
    return plane;
}

static const void *with_reference(const void *params, const LFVSpec *in)
{
    static LFVRegisterParams complete;

    complete = *(const LFVRegisterParams *)params;
    complete.reference = texture_from(13.3, -7.6, in->w, in->h, in);
    return &complete;
}

static const void *with_template(const void *params, const LFVSpec *in)
{
    static LFVMatchParams complete;

    complete = *(const LFVMatchParams *)params;
    complete.pattern = texture_from(300.3, 200.6, complete.pattern.w, complete.pattern.h, in);
    return &complete;
}

// clang-format off
#define REGISTER(m) { &lfv_op_register, &(LFVRegisterParams){ .model = LFV_MODEL_##m, .interp = LFV_INTERP_LANCZOS, .border = LFV_BORDER_REPLICATE } }, \
                    LFV_CONTENT_TEXTURE, .complete = with_reference
#define MATCH(side) { &lfv_op_match, &(LFVMatchParams){ .min_score = 0.5, .max_matches = 1, .pattern = { NULL, side, side } } }, \
                    LFV_CONTENT_TEXTURE, .complete = with_template
#define PIV(w, n)   { &lfv_op_piv, &(LFVPivParams){ .window = (w), .overlap = 0.5, .passes = (n), .max_shift = 12 } }, LFV_CONTENT_TEXTURE

const BenchCase bench_motion_small[] = {
    { "register",                REGISTER(TRANSLATION) },
    { "register, batches of 16", REGISTER(TRANSLATION), .target = 10, .batch = 16 },
    { "register, affine, of 16", REGISTER(AFFINE), .batch = 16 },
    { 0 },
};

const BenchCase bench_motion[] = {
    { "register",               REGISTER(TRANSLATION), .target = 40 },
    { "register, batches of 8", REGISTER(TRANSLATION), .target = 40, .batch = 8 },
    { "register, affine",       REGISTER(AFFINE) },
    { "match, 16x16",           MATCH(16) },
    { "match, 64x64",           MATCH(64), .target = 80 },
    { "match, 256x256",         MATCH(256) },
    { 0 },
};

const BenchCase bench_piv[] = {
    { "piv, three passes", PIV(16, 3), .target = 180 },
    { "piv, one pass of 32", PIV(32, 1) },
    { 0 },
};
// clang-format on
