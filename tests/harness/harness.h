/*
 * Random cases. Each C path is held to a naive reference, and each CUDA path to its C path.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TESTS_HARNESS_HARNESS_H
#define LFV_TESTS_HARNESS_HARNESS_H

#include "vision/threshold/selection.h"
#include "suites.h"
#include "tests/check.h"
#include "tools/random.h"

#define MAX_PICTURES (LFV_MAX_INPUTS + LFV_MAX_OUTPUTS)

enum Content {
    CONTENT_NOISE,
    CONTENT_EXTREMES, ///< only 0 and the maximum value, at any density
    CONTENT_FEW_LEVELS,
    CONTENT_FLAT,
    CONTENT_PATCHES,
    CONTENT_CHECKERBOARD,
    CONTENT_SPIRAL,
    NB_CONTENTS,
};

struct LFVDevice;

typedef struct Case {
    uint64_t seed;
    LFVFormat fmt;
    const LFVFormat *second_fmt; ///< of a second input, if it has its own
    int w, h;
    LFVColor color;
    int content;
    int has_any_floats; ///< of either sign and any size, and now and then NaN or infinity
    int nb_frames;

    /* In place of the content: sets the next two before each frame, which shows scene_at(). */
    void (*move)(struct Case *c);
    double moved[2][3]; ///< takes a point of the scene to its place in the frame
    int is_blank;

    void *params;                ///< the operation's, which start as its defaults
    const void *data;            ///< of each job
    char text[2][256 * 256 + 1]; ///< what the parameters point at

    /* The same values for the reference, which parses nothing. */
    double numbers[2][256];
    int counts[2];
    int grid[2];
    char grid_text[24];
    void *state; ///< from malloc(), for whatever else the suite keeps
} Case;

/** Makes the random case of this seed. */
void choose_case(const Subject *subject, Case *c, int seed);
void free_case(Case *c);

/** Returns 0 if every number outside its option's range is refused. */
int verify_ranges(const Subject *subject);

/** All inputs have one size. */
LFVSetup setup_of(const Case *c);

static inline int pick(Case *c, int low, int high)
{
    return lfv_random_in(&c->seed, low, high);
}

static inline int one_in(Case *c, int n)
{
    return !pick(c, 0, n - 1);
}

static inline int choose_planes(Case *c)
{
    return one_in(c, 4) ? pick(c, 0, 15) : 15;
}

/** Keeps the picture's pixels times cost within a budget. */
void shrink(Case *c, double cost);

/** An image in a block of random bytes, with any pitch and alignment. */
typedef struct Picture {
    LFVFormat fmt;
    LFVImage image;
    uint8_t *memory;
    size_t size;
} Picture;

/** Pictures made with the same layout number have the same alignment, as those of one pool do. */
void picture_alloc(Case *c, Picture *picture, const LFVSpec *spec, uint64_t layout, int flipped);
void picture_paint(Case *c, const Picture *picture);

/** Whether two copies of a picture's memory differ anywhere outside its image. */
int picture_guards_differ(const Picture *picture, const uint8_t *before);

/** The image in a copy of the picture's memory. */
LFVImage picture_image_at(const Picture *picture, uint8_t *memory);

/** Whether two copies of a picture's memory are the same. */
int same_bytes(const Case *c, const uint8_t *a, const uint8_t *b, size_t size);

/** A job's pictures are numbered through its sources and on through its outputs. */
LFVImage *image_of(const LFVTask *task, LFVJob *job, int i);

/**
 * Holds batches of one job, of the most, and of sizes between to single jobs in C.
 * @param device NULL for C
 * @param count  grows by the number of jobs, unless the task takes no batches
 */
int verify_batches(Case *c, const LFVOp *op, struct LFVDevice *device, int *count);

/** A sample as it is stored, and its level. */
uint32_t word_at(const LFVFormat *fmt, const LFVImage *image, int plane, int channel, int x, int y);
double level_at(const LFVFormat *fmt, const LFVImage *image, int plane, int channel, int x, int y);
int gray_of(const LFVFormat *fmt, const LFVImage *image, int x, int y);

static inline int gray_at(const Case *c, const LFVImage *image, int x, int y)
{
    return gray_of(&c->fmt, image, x, y);
}

/** A smooth texture, from 0 to 1. */
double scene_at(double x, double y);
double moved_scene_at(const Case *c, int x, int y);

/** Those of a picture of the case, from malloc(). */
double *gray_values(const Case *c, const LFVImage *image);

/** The zero-mean normalised cross-correlation of a pattern with its corner at any place. */
double score_at(const Case *c, const double *picture, int x, int y, const double *pattern,
                int pitch, int w, int h);

/** Walks back and forth until it is inside; -1 for a constant border. */
int walk_inside(int i, int n, int border);

/** One channel of one plane, as numbers. */
typedef struct Channel {
    int plane, channel, component;
    int w, h;
    double black;
    const double *in;
} Channel;

/** A channel's level at any place, under a border that is no constant. */
static inline double channel_at(const Channel *ch, int x, int y, int border)
{
    return ch->in[walk_inside(y, ch->h, border) * ch->w + walk_inside(x, ch->w, border)];
}

/** The shortest width, or height, of any plane. */
int shortest_side(const Case *c, int vertical);

/**
 * Checks each channel of dst that is in planes against what expect() writes, and that the others
 * are copies.
 */
int verify_channels(Case *c, const LFVImage *dst, const LFVImage *src, int planes, double tolerance,
                    void (*expect)(Case *c, const Channel *channel, double *out, const void *arg),
                    const void *arg);

/** It uses text[1], numbers[1] and state. */
void choose_roi(Case *c, LFVRoiParams *par);

/** After choose_roi(): sees to it that there are regions, of which not too many touch. */
void choose_arenas(Case *c, LFVRoiParams *par);

/** The number of a pixel's region; without regions, 1. It is 0 if the pixel does not count. */
int region_of(const Case *c, const LFVRoiParams *par, int x, int y);

/** It sorts the values. */
double median_of(double *values, int count);

/** The threshold that the parameters come to. inside has a byte a pixel, or is NULL for all. */
double expected_threshold(const Case *c, const LFVSelectionParams *par, const LFVImage *src,
                          const uint8_t *inside);

/** For verify_channels(): arg has the gray picture that is expected. */
void expect_gray(Case *c, const Channel *ch, double *out, const void *arg);

/**
 * Checks a measurement's mask or preview, if its LFVSelectionParams ask for one.
 * @param kept negative for each pixel that is in no object
 */
int verify_output(Case *c, const LFVJob *job, const int *kept);

/** Gives each pixel of a hole its weight. That of the background is negative. */
void fill_holes(const Case *c, int *weights, const LFVImage *src);

/** Gives the pixels of each part of a split one number. */
void split_parts(const Case *c, int *parts, const int *weights);

/** Checks what blobs measures on request. blobs has the index of each pixel's blob, or -1. */
int verify_features(const Case *c, const LFVTask *task, const LFVJob *job, const int *blobs);

/** Sets text[which] and numbers[which][0] to a random threshold, and returns the text. */
const char *choose_level(Case *c, int which);

#endif /* LFV_TESTS_HARNESS_HARNESS_H */
