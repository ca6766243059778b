/*
 * Reads a picture of labels, and checks how it was drawn.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/common.h"
#include "libavutil/mem.h"

#include "vision/base/gray.h"
#include "base/pictures.h"
#include "zones.h"

/* Fewer fringes than this may have been drawn on purpose, as lines between zones. */
#define MIN_FRINGES 4

/* What is counted of each level. A run slopes if its first pixel does. */
typedef struct Level {
    int area, runs, sloping_runs;
} Level;

static int take_labels(void *opaque, const LFVFormat *fmt, const LFVImage *image, int most)
{
    LFVZones *zones = opaque;
    uint16_t *label = av_realloc_array(zones->labels, image->h, image->w * sizeof(*label));
    uint32_t gray[LFV_MAX_SIDE];

    if (!label)
        return AVERROR(ENOMEM);
    zones->labels = label;
    zones->w = image->w;
    zones->h = image->h;
    for (int y = 0; y < image->h; y++) {
        lfv_read_gray(fmt, gray, image, 0, y, image->w);
        for (int x = 0; x < image->w; x++)
            *label++ = gray[x];
    }
    return 0;
}

int ff_lfv_zones_read(AVFilterContext *ctx, LFVZones *zones, const char *option, const LFVSpec *in)
{
    const LFVPictureRequest request = { .option = option,
                                        .filename = zones->file,
                                        .count = 1,
                                        .like = in,
                                        .holds_labels = 1,
                                        .take = take_labels,
                                        .opaque = zones };

    return !zones->file || (zones->w == in->w && zones->h == in->h)
               ? 0
               : ff_lfv_read_pictures(ctx, &request);
}

/* Whether a pixel has both a higher and a lower neighbour. */
static int lies_on_a_slope(const LFVZones *zones, int x, int y)
{
    const int own = zones->labels[y * zones->w + x];
    int has_higher = 0, has_lower = 0;

    for (int v = FFMAX(y - 1, 0); v <= FFMIN(y + 1, zones->h - 1); v++) {
        for (int u = FFMAX(x - 1, 0); u <= FFMIN(x + 1, zones->w - 1); u++) {
            has_higher |= zones->labels[v * zones->w + u] > own;
            has_lower |= zones->labels[v * zones->w + u] < own;
        }
    }
    return has_higher && has_lower;
}

static void count_levels(Level *levels, const LFVZones *zones)
{
    const uint16_t *label = zones->labels;

    for (int y = 0; y < zones->h; y++) {
        for (int x = 0; x < zones->w; x++, label++) {
            const int starts_run = !x || *label != label[-1];

            levels[*label].area++;
            levels[*label].runs += starts_run;
            levels[*label].sloping_runs += starts_run && lies_on_a_slope(zones, x, y);
        }
    }
}

/* A smoothing brush leaves a fringe of other levels around each solid region. */
int ff_lfv_zones_check(void *log, const LFVZones *zones, const char *option)
{
    int used = 0, thin = 0, fringes = 0;
    Level *levels;

    if (!zones->file)
        return 0;
    if (!(levels = av_calloc(UINT16_MAX + 1, sizeof(*levels))))
        return AVERROR(ENOMEM);
    count_levels(levels, zones);
    for (const Level *level = levels + 1; level <= levels + UINT16_MAX; level++) {
        const int is_thin = level->area < 2 * level->runs;

        used += level->area > 0;
        thin += is_thin;
        fringes += is_thin && 2 * level->sloping_runs > level->runs;
    }
    av_free(levels);
    if (fringes >= MIN_FRINGES && thin < used && 2 * fringes > used) {
        av_log(log, AV_LOG_ERROR,
               "%s: %d of the %d levels of '%s' are only fringes around other regions, where the "
               "edges were smoothed. Draw it "
               "without anti-aliasing.\n",
               option, fringes, used, zones->file);
        return AVERROR(EINVAL);
    }
    av_log(log, AV_LOG_INFO, "'%s' has %d regions.\n", zones->file, used);
    if (thin)
        av_log(log, AV_LOG_WARNING, "%s: %d levels of '%s' are only specks or thin lines.\n",
               option, thin, zones->file);
    return 0;
}

void ff_lfv_zones_assign(const LFVZones *zones, LFVResult *result)
{
    for (int i = 0; zones->file && i < result->nb_objects; i++) {
        LFVObject *o = &result->objects[i];

        o->region = zones->labels[av_clip((int)lround(o->y), 0, zones->h - 1) * zones->w +
                                  av_clip((int)lround(o->x), 0, zones->w - 1)];
    }
    result->has_regions |= !!zones->file;
}
