/*
 * The picture that the option regions names.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/mem.h"

#include "vision/base/gray.h"
#include "base/pictures.h"
#include "measure.h"
#include "zones.h"

/* Fewer fringes than this may have been drawn on purpose, as lines between zones. */
#define MIN_FRINGES 4

static int take_labels(AVFilterContext *ctx, const LFVFormat *fmt, const LFVImage *image, int most)
{
    LFVZones *zones = &((LFVMeasureContext *)ctx->priv)->zones;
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

int ff_lfv_zones_read(AVFilterContext *ctx, LFVZones *zones, LFVRoiParams *roi, const LFVSpec *in)
{
    const LFVPictureRequest request = { .option = "regions",
                                        .filename = zones->file,
                                        .count = 1,
                                        .like = in,
                                        .holds_labels = 1,
                                        .take = take_labels };
    const int ret = !zones->file || (zones->w == in->w && zones->h == in->h)
                        ? 0
                        : ff_lfv_read_pictures(ctx, &request);

    roi->labels = zones->labels;
    return ret;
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

/* A smoothing brush leaves a fringe of other levels around each solid region. */
int ff_lfv_zones_check(void *log, const LFVZones *zones, const LFVRoi *roi)
{
    int thin = 0, fringes = 0;

    if (!zones->file)
        return 0;
    for (const LFVRegion *r = roi->regions; r < roi->regions + roi->nb_regions; r++) {
        int area = 0, sloping = 0;

        for (const LFVRun *run = r->runs; run < r->runs + r->nb_runs; run++) {
            area += run->x1 - run->x0;
            sloping += lies_on_a_slope(zones, run->x0, run->y);
        }
        thin += area < 2 * r->nb_runs;
        fringes += area < 2 * r->nb_runs && 2 * sloping > r->nb_runs;
    }
    if (fringes >= MIN_FRINGES && thin < roi->nb_regions && 2 * fringes > roi->nb_regions) {
        av_log(
            log, AV_LOG_ERROR,
            "regions: %d of the %d levels of '%s' are only fringes around other regions. Draw it "
            "without anti-aliasing.\n",
            fringes, roi->nb_regions, zones->file);
        return AVERROR(EINVAL);
    }
    av_log(log, AV_LOG_INFO, "'%s' has %d regions.\n", zones->file, roi->nb_regions);
    if (thin)
        av_log(log, AV_LOG_WARNING, "regions: %d levels of '%s' are only specks or thin lines.\n",
               thin, zones->file);
    return 0;
}
