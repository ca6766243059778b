/*
 * The Hungarian method, in its form of shortest augmenting paths (Jonker and Volgenant, Computing
 * 38, 1987), on a sparse graph. Each search is cut short after a fixed number of steps, and then
 * takes the best path that it has seen, so the work is linear in the number of links.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <stdlib.h>

#include "hungarian.h"

/* A link costs minus its gain, in whole units: sums are exact, and no order of adding can matter.
 */
typedef int64_t Cost;
#define COST_UNITS 0x1p30

typedef struct Target {
    Cost price, distance;
    Cost cost, offered; ///< of the link from owner, and of that by which the search came
    int owner;          ///< the source that has it, or -1
    int from;           ///< the source that the search came by
    int visit;          ///< the last search that reached it, from 1
    int settled;        ///< its distance is final
} Target;

typedef struct Matcher {
    const LFVLinks *links;
    Target *targets;
    int *match;
    int *open, nb_open; ///< targets with owners that the search has reached, and not settled
    int visit;

    /* The end of the best path so far: a source takes a free target, or with -1 goes without. */
    Cost best;
    int last_source, last_target;
} Matcher;

static void end_path(Matcher *m, Cost distance, int source, int target)
{
    if (distance < m->best) {
        m->best = distance;
        m->last_source = source;
        m->last_target = target;
    }
}

static void offer_links(Matcher *m, int source, Cost base)
{
    const LFVLinks *links = m->links;

    end_path(m, base, source, -1);
    for (int k = source ? links->end[source - 1] : 0; k < links->end[source]; k++) {
        const int j = links->links[k].target;
        Target *t = &m->targets[j];
        const Cost cost = -1 - (Cost)(links->links[k].gain * COST_UNITS);
        const Cost distance = base + cost + t->price;

        if (distance >= m->best ||
            (t->visit == m->visit && (t->settled || distance >= t->distance)))
            continue;
        if (t->owner < 0)
            end_path(m, distance, source, j);
        else if (t->visit != m->visit)
            m->open[m->nb_open++] = j;
        t->visit = m->visit;
        t->settled = 0;
        t->distance = distance;
        t->offered = cost;
        t->from = source;
    }
}

/* Returns NULL if no open target can lead to a better path. The list is too short for a heap. */
static Target *settle_nearest(Matcher *m)
{
    Cost least = m->best;
    int nearest = -1;
    Target *t;

    for (int k = 0; k < m->nb_open; k++) {
        if (m->targets[m->open[k]].distance < least) {
            least = m->targets[m->open[k]].distance;
            nearest = k;
        }
    }
    if (nearest < 0)
        return NULL;
    t = &m->targets[m->open[nearest]];
    m->open[nearest] = m->open[--m->nb_open];
    t->settled = 1;
    return t;
}

/* Dijkstra's search from a new source. The prices keep every step's cost from being negative. */
static void add_source(Matcher *m, int start)
{
    Target *settled[LFV_MAX_DISPLACED], *t;
    int nb_settled = 0;
    Cost reached;

    m->visit = start + 1;
    m->nb_open = 0;
    m->best = INT64_MAX;
    offer_links(m, start, 0);
    while ((t = settle_nearest(m)) && nb_settled < LFV_MAX_DISPLACED) {
        settled[nb_settled++] = t;
        offer_links(m, t->owner, t->distance - t->price - t->cost);
    }
    reached = t ? t->distance : m->best;
    for (int k = 0; k < nb_settled; k++)
        settled[k]->price += LFV_MAX(reached - settled[k]->distance, 0);

    for (int source = m->last_source, j = m->last_target;; source = m->targets[j].from) {
        const int released = m->match[source];

        m->match[source] = j;
        if (j >= 0) {
            m->targets[j].owner = source;
            m->targets[j].cost = m->targets[j].offered;
        }
        if ((j = released) < 0)
            break;
    }
}

int lfv_match(int *match, const LFVLinks *links)
{
    Matcher m = { .links = links,
                  .match = match,
                  .targets = calloc(links->nb_targets + 1, sizeof(*m.targets)),
                  .open = calloc(links->nb_targets + 1, sizeof(*m.open)) };
    const int ret = m.targets && m.open ? 0 : -ENOMEM;

    for (int j = 0; !ret && j < links->nb_targets; j++)
        m.targets[j].owner = -1;
    for (int i = 0; !ret && i < links->nb_sources; i++) {
        match[i] = -1;
        add_source(&m, i);
    }
    free(m.targets);
    free(m.open);
    return ret;
}
