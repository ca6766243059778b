/*
 * Global nearest-neighbour association. A link gains the logarithm of how much likelier the object
 * is to be that track's than to be new, under a Gaussian around the track's forecast. An unlikely
 * link within max_distance gains next to nothing: it is made if both are left over, and never at
 * the cost of a likely one.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <stdlib.h>

#include "vision/base/exact.h"
#include "grid.h"
#include "hungarian.h"
#include "linking.h"

/* The candidates of a track: those nearest to its best forecast, and to each other one. */
#define NEAR_BEST  5
#define NEAR_OTHER 2
#define CANDIDATES (NEAR_BEST + (LFV_NB_MODELS - 1) * NEAR_OTHER)

/* Where a better forecast has an object within so many variances, none this doubtful is tried. */
#define CLEARLY 3.0

/* A new object is taken to turn up anywhere in the picture, once in so many frames. */
#define FRAMES_BETWEEN_ARRIVALS 20.0
#define UNLIKELY_GAIN           0.01

/** A track's forecasts, the best first. */
typedef struct Outlook {
    LFVForecast forecasts[LFV_NB_MODELS];
    int count;
} Outlook;

typedef struct Linker {
    const LFVTracker *tracker;
    const LFVResult *result;
    LFVPointGrid *grid;
    LFVIndexedPoint *tree; ///< in its order only if the grid has no points
    Outlook *outlooks;     ///< of each track
    int *claims;           ///< for each object, the tracks whose candidate it is
    double arrival;        ///< minus the logarithm of the density of new objects
} Linker;

/* In the search for candidates, arenas lie so far apart that no track reaches into another. */
static LFVPoint set_apart(LFVPoint place, int arena)
{
    return (LFVPoint){ place.x + arena * 1e3 * LFV_MAX_SIDE, place.y };
}

static int index_objects(const Linker *l)
{
    const LFVResult *result = l->result;
    int ret;

    for (int i = 0; i < result->nb_objects; i++) {
        const LFVObject *o = &result->objects[i];

        l->tree[i] =
            (LFVIndexedPoint){ set_apart((LFVPoint){ o->x, o->y }, lfv_arena_of(result, o)), i };
    }
    ret =
        lfv_point_grid_build(l->grid, l->tree, result->nb_objects, l->tracker->scene.max_distance);
    if (!l->grid->points)
        lfv_kd_build(l->tree, result->nb_objects);
    return ret;
}

static void find_nearest(LFVSearch *search, const Linker *l, LFVPoint place, int wanted)
{
    lfv_search_begin(search, place, l->tracker->scene.max_distance, wanted);
    if (l->grid->points)
        lfv_point_grid_search(search, l->grid);
    else
        lfv_kd_search(search, l->tree, l->result->nb_objects);
}

static int find_candidates(LFVLink *links, const Linker *l, const Outlook *outlook, int arena)
{
    const LFVForecast *forecasts = outlook->forecasts;
    int nb_links = 0, is_explained = 0;

    for (int f = 0; f < outlook->count && !(is_explained && forecasts[f].doubt > CLEARLY); f++) {
        LFVSearch search;
        const LFVNeighbours *near = &search.found;

        find_nearest(&search, l, set_apart(forecasts[f].place, arena), f ? NEAR_OTHER : NEAR_BEST);
        is_explained |= near->count && near->squared[0] < CLEARLY * forecasts[f].variance;
        for (int k = 0; k < near->count; k++) {
            int i = 0;

            while (i < nb_links && links[i].target != near->index[k])
                i++;
            links[i].target = near->index[k];
            l->claims[near->index[k]] += i == nb_links;
            nb_links += i == nb_links;
        }
    }
    return nb_links;
}

static void weigh_links(LFVLink *links, int nb_links, const Linker *l, const Outlook *outlook)
{
    const double reach = l->tracker->scene.max_distance;
    const LFVForecast *forecasts = outlook->forecasts;
    double peak[LFV_NB_MODELS];

    for (int f = 0; f < outlook->count; f++)
        peak[f] = l->arrival - lfv_log(forecasts[f].variance) - forecasts[f].doubt;
    for (int i = 0; i < nb_links; i++) {
        const LFVObject *o = &l->result->objects[links[i].target];
        double gain = 0, least = reach * reach;

        for (int f = 0; f < outlook->count; f++) {
            const double squared =
                lfv_squared_distance(forecasts[f].place, (LFVPoint){ o->x, o->y });

            gain = LFV_MAX(gain, peak[f] - squared / forecasts[f].variance);
            least = LFV_MIN(least, squared);
        }
        links[i].gain = (float)(gain + UNLIKELY_GAIN * (1 - least / (reach * reach + 1)));
    }
}

static void list_links(const LFVLinks *all, const Linker *l)
{
    const LFVTrack *tracks = l->tracker->tracks;

    /* In a loop of their own, the forecasts of several tracks are worked on at once. */
    for (int j = 0; j < all->nb_sources; j++)
        l->outlooks[j].count =
            lfv_motion_forecast(l->outlooks[j].forecasts, &tracks[j].motion, &l->tracker->scene);
    for (int j = 0, end = 0; j < all->nb_sources; j++)
        all->end[j] = end += find_candidates(all->links + end, l, &l->outlooks[j], tracks[j].arena);
    for (int j = 0, first = 0; j < all->nb_sources; first = all->end[j++]) {
        LFVLink *links = all->links + first;
        const int count = all->end[j] - first;

        /* Where a track and an object have only each other, any gain links them. */
        if (count == 1 && l->claims[links->target] == 1)
            links->gain = UNLIKELY_GAIN;
        else if (count)
            weigh_links(links, count, l, &l->outlooks[j]);
    }
}

int lfv_link_objects(int *match, const LFVTracker *tracker, const LFVResult *result)
{
    LFVPointGrid grid = { 0 };
    const Linker l = { .tracker = tracker,
                       .result = result,
                       .grid = &grid,
                       .tree = calloc(result->nb_objects + 1, sizeof(*l.tree)),
                       .outlooks = malloc((tracker->nb_tracks + 1) * sizeof(*l.outlooks)),
                       .claims = calloc(result->nb_objects + 1, sizeof(*l.claims)),
                       .arrival = lfv_log(FRAMES_BETWEEN_ARRIVALS * result->w * result->h) };
    const LFVLinks links = { .nb_sources = tracker->nb_tracks,
                             .nb_targets = result->nb_objects,
                             .end = calloc(tracker->nb_tracks + 1, sizeof(*links.end)),
                             .links =
                                 malloc(sizeof(LFVLink) * CANDIDATES * (tracker->nb_tracks + 1)) };
    int ret = -ENOMEM;

    if (l.tree && l.outlooks && l.claims && links.end && links.links &&
        (ret = index_objects(&l)) >= 0) {
        list_links(&links, &l);
        ret = lfv_match(match, &links);
    }
    lfv_point_grid_free(&grid);
    free(l.tree);
    free(l.outlooks);
    free(l.claims);
    free(links.end);
    free(links.links);
    return ret;
}
