/*
 * An animal or a hand hides the background's edges in a few places. Only a camera that moves
 * changes them in most of the tiles that have any.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <stdlib.h>

#include "camera.h"

#define TILES          8   /* each way */
#define POINTS_ON_SIDE 128 /* of a tile, at most */
#define REACH          2
#define FEWEST_POINTS  24 /* on edges, in a tile that counts */
#define FEWEST_TILES   8

static int edge_at(const Picture *p, int x, int y)
{
    return FFMAX(abs(picture_at(p, x + REACH, y) - picture_at(p, x - REACH, y)),
                 abs(picture_at(p, x, y + REACH) - picture_at(p, x, y - REACH)));
}

/* Adds 1 for each picture in which the tile has moved by a pixel or two. Returns whether it has
 * edges. */
static int check_tile(int *moved, const Sample *sample, const Picture *background, Rectangle tile,
                      int least_edge)
{
    const int step = FFMAX(tile.w, tile.h) / POINTS_ON_SIDE + 1;
    int changed[MAX_SAMPLE_SIZE] = { 0 }, nb_points = 0;

    for (int y = tile.y; y < tile.y + tile.h; y += step) {
        for (int x = tile.x; x < tile.x + tile.w; x += step) {
            const int edge = edge_at(background, x, y), level = picture_at(background, x, y);

            nb_points += edge >= least_edge;
            for (int i = 0; edge >= least_edge && i < sample->count; i++)
                changed[i] += 2 * abs(picture_at(sample->pictures[i], x, y) - level) > edge;
        }
    }
    for (int i = 0; nb_points >= FEWEST_POINTS && i < sample->count; i++)
        moved[i] += 4 * changed[i] >= nb_points;
    return nb_points >= FEWEST_POINTS;
}

int camera_moves(const Sample *sample, const Picture *background, Rectangle roi, int least_edge)
{
    int moved[MAX_SAMPLE_SIZE] = { 0 }, nb_tiles = 0, nb_pictures = 0;

    for (int i = 0; i < TILES * TILES; i++) {
        const Rectangle tile = { roi.x + roi.w * (i % TILES) / TILES,
                                 roi.y + roi.h * (i / TILES) / TILES, roi.w / TILES,
                                 roi.h / TILES };

        nb_tiles += check_tile(moved, sample, background, tile, least_edge);
    }
    for (int i = 0; i < sample->count; i++)
        nb_pictures += 2 * moved[i] > nb_tiles;
    return nb_tiles >= FEWEST_TILES && nb_pictures >= 2;
}
