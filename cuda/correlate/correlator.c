/*
 * Launches norms.cu and correlate.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <assert.h>

#include "correlator.h"

/* With fewer tiles than this, most of a GPU is idle, and so each tile gets more threads. */
#define FEW_TILES 32
/* So many blocks of norms.cu keep a large GPU busy. */
#define FULL_GRID 600

typedef struct Tile {
    const char *name;
    int h, w, threads;
} Tile;

#define DEFINE_TILE(name, h, w, threads, blocks) static const Tile name = { #name, h, w, threads };
LFV_CORRELATE_TILES(DEFINE_TILE)

static size_t norms_size(const LFVCorrelation *c)
{
    return sizeof(LFVNorm) * lfv_correlation_span_w(c) * lfv_correlation_span_h(c);
}

static size_t scores_size(const LFVCorrelation *c)
{
    return sizeof(float) * c->across * c->down * lfv_correlation_places(c);
}

size_t lfv_cuda_scores_size(const LFVCorrelation *c)
{
    return norms_size(c) + scores_size(c);
}

LFVCudaScores lfv_cuda_scores_alloc(LFVTask *task, const LFVCorrelation *shapes, int count)
{
    size_t norms = 0, scores = 0;

    for (int i = 0; i < count; i++) {
        norms = LFV_MAX(norms, norms_size(&shapes[i]));
        scores = LFV_MAX(scores, scores_size(&shapes[i]));
    }
    return (LFVCudaScores){ lfv_cuda_alloc_for_frames(task, norms),
                            lfv_cuda_alloc_for_frames(task, scores) };
}

static int count_tiles(const LFVCorrelation *c, const Tile *tile)
{
    return LFV_DIV_UP(c->places_w, tile->w) * LFV_DIV_UP(c->places_h, tile->h);
}

static const Tile *choose_tile(const LFVCorrelation *c, const LFVVariant *variant)
{
    if (count_tiles(c, &small) == 1 && c->across * c->down > 1)
        return &small;
    if (count_tiles(c, &square) == 1 && c->across * c->down >= FEW_TILES)
        return &square;
    if (c->places_h > 2 * large.h || (variant->large && c->places_h > medium.h))
        return &large;
    return c->across * c->down * count_tiles(c, &medium) < FEW_TILES && !variant->large ? &lone
                                                                                        : &medium;
}

static int shared_size(const LFVCorrelateLayout *layout, const Tile *tile)
{
    return layout->picture_at + (layout->band + tile->h - 1) * layout->picture_pitch;
}

/* A pitch of an odd number of 16 bytes puts the eight rows that a warp reads in different banks. */
static LFVCorrelateLayout lay_out(const LFVCorrelation *c, const Tile *tile)
{
    LFVCorrelateLayout layout = { .norms_at = 4 * tile->w * tile->h,
                                  .chunks =
                                      LFV_DIV_UP(c->w + LFV_MIN(tile->w, c->places_w) - 1, 32) };
    int room;

    layout.template_at = layout.norms_at + 16 * (tile->threads / 32);
    layout.template_pitch = tile->w + 32 * layout.chunks + 4;
    layout.picture_pitch = 32 * layout.chunks + 16;
    room = (LFV_MAX_SHARED - 16 - layout.template_at - (tile->h - 1) * layout.picture_pitch) /
           (layout.template_pitch + layout.picture_pitch);
    layout.band = LFV_DIV_UP(c->h, LFV_DIV_UP(c->h, room));
    layout.picture_at = LFV_ALIGN(layout.template_at + layout.band * layout.template_pitch, 16);
    return layout;
}

/* A block first sums the template's height, which more rows make up for, if there are blocks
 * enough. */
static void prepare_norms(LFVTask *task, LFVCudaCorrelator *s)
{
    const LFVCorrelation *c = &s->args.shape;
    const int threads = c->w > 128 ? 512 : 256, group = LFV_NORMS_CELLS / threads,
              h = lfv_correlation_span_h(c);
    const int across = LFV_DIV_UP(lfv_correlation_span_w(c), threads - c->w + 1);

    s->args.norm_rows =
        group * LFV_CLIP(across * h / group / FULL_GRID, 1, LFV_DIV_UP(c->h, group));
    s->norms_grid = (LFVGrid){ across, LFV_DIV_UP(h, s->args.norm_rows), threads,
                               4 * (1 + c->picture_bytes) * LFV_NORMS_CELLS };
    LFV_FIND_KERNEL(task, s->find_norms, LFVCorrelateArgs, norms, "picture_norms_%d_%d",
                    c->picture_bytes, threads);
}

void lfv_cuda_correlator_prepare(LFVTask *task, LFVCudaCorrelator *s, const LFVCorrelation *c,
                                 LFVCudaScores memory)
{
    const LFVDevice *device = lfv_cuda(task)->device;
    const Tile *tile = choose_tile(c, &device->variant);

    assert(c->w <= LFV_MAX_TEMPLATE && c->h <= LFV_MAX_TEMPLATE);
    s->args = (LFVCorrelateArgs){ .shape = *c,
                                  .norms = memory.norms,
                                  .scores = memory.scores,
                                  .layout = lay_out(c, tile),
                                  .tiles_across = LFV_DIV_UP(c->places_w, tile->w),
                                  .nb_tiles = count_tiles(c, tile),
                                  .has_tensor_cores = lfv_device_may_use_mma(device) };
    s->grid = (LFVGrid){ c->across * s->args.nb_tiles, c->down, tile->threads,
                         shared_size(&s->args.layout, tile) };
    prepare_norms(task, s);
    LFV_FIND_KERNEL(task, s->correlate, LFVCorrelateArgs, correlate, "correlate_%s", tile->name);
}

void lfv_cuda_correlate(LFVTask *task, const LFVCudaCorrelator *s, LFVKernelGrayPlane templates,
                        LFVKernelGrayPlane picture)
{
    LFVCorrelateArgs args = s->args;

    args.templates = templates;
    args.picture = picture;
    LFV_LAUNCH(task, s->find_norms, args, s->norms_grid);
    LFV_LAUNCH(task, s->correlate, args, s->grid);
}
