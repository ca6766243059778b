/*
 * centroid against sums over every pixel, and blobs against a flood fill.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <string.h>

#include "vision/blobs/blobs.h"
#include "vision/centroid/centroid.h"
#include "harness.h"
#include "tools/formats.h"

_Static_assert(!offsetof(LFVBlobsParams, selection), "both take their parameters as a selection");

static void choose_selection(Case *c)
{
    LFVSelectionParams *par = c->params;

    par->threshold = choose_level(c, 0);
    par->invert = pick(c, 0, 1);
    par->snr = pick(c, 0, 12) / (one_in(c, 2) ? 10.0 : 2.0);
    par->weight = pick(c, 0, 2);
    par->output = one_in(c, 2) ? pick(c, 0, 2) : 0;
    choose_roi(c, &par->roi);
    /* The second frame shows what the first left behind. */
    c->nb_frames = 2;
}

/* Sets the weight of each pixel that is inside and passes, and returns their threshold. */
static double weigh_inside(const Case *c, int *weights, const LFVImage *src, const uint8_t *inside)
{
    const LFVSelectionParams *par = c->params;
    const double threshold = expected_threshold(c, par, src, inside);

    for (int i = 0; i < c->w * c->h; i++) {
        int gray = inside[i] ? gray_at(c, src, i % c->w, i / c->w) : 0,
            level = (int)floor(threshold);

        if (!inside[i] || (gray > threshold) == par->invert)
            continue;
        if (par->weight == LFV_WEIGHT_BINARY)
            weights[i] = 1;
        else if (par->weight == LFV_WEIGHT_INTENSITY)
            weights[i] = par->invert ? lfv_max_value(&c->fmt) - gray : gray;
        else
            weights[i] = par->invert ? level + 1 - gray : gray - level;
    }
    return threshold;
}

/* Returns each pixel's weight, or -1 where it does not pass. Of arenas, it gives the lowest
 * threshold. */
static int *weigh_pixels(const Case *c, const LFVImage *src, double *threshold, int has_arenas)
{
    const LFVSelectionParams *par = c->params;
    const int n = c->w * c->h;
    int *weights = memset(must(malloc(n * sizeof(int))), -1, n * sizeof(int));
    int *groups = must(calloc(n, sizeof(*groups)));
    uint8_t *inside = must(calloc(n, 1));

    *threshold = NAN;
    for (int i = 0; i < n; i++)
        groups[i] =
            LFV_MIN(region_of(c, &par->roi, i % c->w, i / c->w), has_arenas ? INT32_MAX : 1);
    for (int first = 0; first < n; first++) {
        const int group = groups[first];

        for (int i = 0; group && i < n; i++)
            groups[i] *= !(inside[i] = groups[i] == group);
        if (group)
            *threshold = fmin(*threshold, weigh_inside(c, weights, src, inside));
    }
    if (isnan(*threshold))
        *threshold = weigh_inside(c, weights, src, inside);
    free(groups);
    free(inside);
    return weights;
}

/* arg has a weight for each pixel, which is negative unless it is kept. */
static void expect_output(Case *c, const Channel *ch, double *out, const void *arg)
{
    const LFVSelectionParams *par = c->params;
    const LFVLayout *layout = &c->fmt.plane[ch->plane];
    const double white = lfv_max_value(&c->fmt), yuv[] = { 81, 90, 240 };

    for (int i = 0; i < ch->w * ch->h; i++) {
        const int x = i % ch->w << layout->log2_w, y = i / ch->w << layout->log2_h;
        const int is_kept = ((const int *)arg)[y * c->w + x] >= 0;
        double tint = (x + y) % 4 < 2 ? white : 0;

        if (c->fmt.nb_planes > 1 || c->fmt.rgb)
            tint = c->fmt.rgb ? white * (ch->component == LFV_R)
                              : ldexp(yuv[ch->component], c->fmt.depth - 8);
        if (par->output == LFV_OUTPUT_MASK)
            out[i] = ch->black > 0 ? ch->black : white * is_kept;
        else if (is_kept || !region_of(c, &par->roi, x, y))
            out[i] = floor((ch->in[i] + (is_kept ? tint : ch->black)) / 2);
        else
            out[i] = ch->in[i];
    }
}

int verify_output(Case *c, const LFVJob *job, const int *kept)
{
    return ((const LFVSelectionParams *)c->params)->output &&
           verify_channels(c, job->dst, job->src, 7, 0, expect_output, kept);
}

static void add_pixel(LFVObject *o, int x, int y, uint64_t weight)
{
    o->x1 = o->area ? LFV_MIN(o->x1, x) : x;
    o->y1 = o->area ? LFV_MIN(o->y1, y) : y;
    o->x2 = LFV_MAX(o->x2, x);
    o->y2 = LFV_MAX(o->y2, y);
    o->area++;
    o->mass += weight;
    o->m10 += weight * x;
    o->m01 += weight * y;
    o->m20 += (LFVWide)weight * x * x;
    o->m11 += (LFVWide)weight * x * y;
    o->m02 += (LFVWide)weight * y * y;
}

/* The axes are right if they rebuild the covariance matrix. */
static int verify_object(const LFVObject *got, const LFVObject *want)
{
    long double mass = want->mass, x = want->m10 / mass, y = want->m01 / mass;
    double cosine = cos(got->angle * M_PI / 180), sine = sin(got->angle * M_PI / 180);
    double big = got->major * got->major, small = got->minor * got->minor, slack = 1e-9 * (1 + big);

    EXPECT(got->area == want->area && got->mass == want->mass, "area %d or mass is wrong",
           (int)got->area);
    EXPECT(got->x1 == want->x1 && got->y1 == want->y1 && got->x2 == want->x2 && got->y2 == want->y2,
           "wrong box");
    EXPECT(got->m10 == want->m10 && got->m01 == want->m01 && got->m20 == want->m20 &&
               got->m11 == want->m11 && got->m02 == want->m02,
           "wrong moments");
    if (!want->mass)
        return 0;
    EXPECT(fabsl(got->x - x) < 1e-9 && fabsl(got->y - y) < 1e-9, "wrong position");
    EXPECT(got->angle > -90 && got->angle <= 90 && big >= small && (big > small || got->angle == 0),
           "angle %g", got->angle);
    EXPECT(fabsl(want->m20 / mass - x * x - big * cosine * cosine - small * sine * sine) < slack &&
               fabsl(want->m02 / mass - y * y - big * sine * sine - small * cosine * cosine) <
                   slack &&
               fabsl(want->m11 / mass - x * y - (big - small) * sine * cosine) < slack,
           "wrong axes");
    return 0;
}

static int verify_projection(const uint32_t *got, const uint32_t *want, int n, int peak)
{
    EXPECT(!memcmp(got, want, n * sizeof(*got)), "wrong projection");
    for (int i = 0; i < n; i++)
        EXPECT(i < peak ? want[i] < want[peak] : want[i] <= want[peak], "the peak is not at %d",
               peak);
    return 0;
}

/* The passing pixels of one region, or with a number of 0 of all. */
static int verify_region(const Case *c, const LFVResult *got, const LFVObject *o,
                         const int *weights, const int *regions, int number)
{
    static uint32_t columns[LFV_MAX_SIDE], rows[LFV_MAX_SIDE];
    LFVObject want = { 0 };

    memset(columns, 0, c->w * sizeof(*columns));
    memset(rows, 0, c->h * sizeof(*rows));
    for (int i = 0; i < c->w * c->h; i++) {
        if ((!number || regions[i] == number) && weights[i] >= 0) {
            add_pixel(&want, i % c->w, i / c->w, weights[i]);
            columns[i % c->w] += weights[i];
            rows[i / c->w] += weights[i];
        }
    }
    EXPECT(o->id == number && o->region == number && o->area == want.area && o->mass == want.mass,
           "wrong number, area or mass in region %d", number);
    return verify_projection(number ? columns : got->column_sums, columns, c->w, o->peak_x) ||
           verify_projection(number ? rows : got->row_sums, rows, c->h, o->peak_y) ||
           (want.mass && verify_object(o, &want));
}

static int verify_regions(const Case *c, const LFVResult *got, const int *weights, int *regions)
{
    static uint8_t occurs[UINT16_MAX + 1];
    const LFVSelectionParams *par = c->params;
    int count = 0, found = 0;

    memset(occurs, 0, sizeof(occurs));
    memset(occurs + 1, 1, c->grid[0] * c->grid[1]);
    for (int i = 0; i < c->w * c->h; i++)
        occurs[regions[i] = region_of(c, &par->roi, i % c->w, i / c->w)] = 1;
    for (int number = 1; number <= UINT16_MAX; number++) {
        const LFVObject *o = &got->regions[count];

        if (!occurs[number])
            continue;
        EXPECT(count++ < got->nb_regions && !verify_region(c, got, o, weights, regions, number),
               "in region %d", number);
        EXPECT(!o->mass || (got->objects[found].id == number && got->objects[found++].x == o->x),
               "region %d is not among the objects", number);
    }
    EXPECT(count == got->nb_regions && found == got->nb_objects, "too many regions or objects");
    return 0;
}

static int verify_centroid(Case *c, const LFVTask *task, const LFVJob *job)
{
    const LFVSelectionParams *par = c->params;
    const LFVResult *got = task->result;
    double threshold;
    int *weights = weigh_pixels(c, job->src, &threshold, 0);
    int *regions = must(calloc(c->w * c->h, sizeof(*regions)));
    int failed = par->roi.grid || par->roi.labels
                     ? verify_regions(c, got, weights, regions)
                     : verify_region(c, got, got->objects, weights, regions, 0) ||
                           got->nb_objects != (got->objects->mass > 0);
    uint64_t area = 0;

    for (int i = 0; i < c->w * c->h; i++)
        area += weights[i] >= 0;
    failed |= verify_output(c, job, weights);
    free(weights);
    free(regions);
    EXPECT(got->threshold == threshold, "threshold %g, not %g", got->threshold, threshold);
    EXPECT(got->area == area, "wrong area");
    return failed;
}

static void choose_blobs(Case *c)
{
    static const char *const others[] = { "gray", "gray12", "gray16", "p010", "bgra" };
    LFVBlobsParams *par = c->params;

    if (one_in(c, 5))
        par->split = pick(c, 1, one_in(c, 2) ? 10 : 100) / 20.0;
    else if (!(par->labels = !c->fmt.rgb && one_in(c, 5)))
        par->arenas = one_in(c, 4);
    par->fill_holes = !par->labels && one_in(c, 4);
    /* Their references go over the picture many times. */
    if (par->arenas || par->labels || par->fill_holes || par->split > 0)
        shrink(c, par->arenas ? 500 : 1000);
    if (par->split > 0 && c->w == LFV_MAX_SIDE)
        c->w /= 16;
    choose_selection(c);
    if (par->labels) {
        par->selection = (LFVSelectionParams){ c->text[0], .roi = par->selection.roi,
                                               .output = par->selection.output };
        snprintf(c->text[0], sizeof(c->text[0]), "0");
        c->numbers[0][0] = 0;
    }
    if (par->arenas)
        choose_arenas(c, &par->selection.roi);
    par->connectivity = 4 * pick(c, 1, 2);
    par->edge = one_in(c, 3);
    par->lists_runs = one_in(c, 3);
    par->shape = one_in(c, 3);
    par->outline = one_in(c, 3);
    par->intensity = one_in(c, 3);
    if (one_in(c, 4))
        par->selection.output = LFV_OUTPUT_LABELS;
    if (one_in(c, 2))
        c->second_fmt = lfv_format_find(others[pick(c, 0, LFV_COUNT(others) - 1)]);
    par->min_area = one_in(c, 3) ? pick(c, 0, 9) : 1;
    par->max_area = one_in(c, 4) ? par->min_area + pick(c, 1, 200) : 0;
    par->max_blobs = one_in(c, 2) ? LFV_MAX_BLOBS : pick(c, 1, one_in(c, 2) ? 10 : 2000);
}

/* Each weight that it takes becomes -2 - start. With owners, it takes all pixels that have one. */
static LFVObject flood(const Case *c, int *weights, const int *owners, int *stack, int start,
                       int *is_dropped)
{
    const LFVBlobsParams *par = c->params;
    const int own = region_of(c, &par->selection.roi, start % c->w, start / c->w);
    LFVObject o = { .id = start, .region = own };
    int depth = 0;

    *is_dropped = 0;
    add_pixel(&o, start % c->w, start / c->w, weights[start]);
    weights[stack[depth++] = start] = -2 - start;
    for (int i = start + 1; owners && i < c->w * c->h; i++) {
        if (weights[i] >= 0 && owners[i] == owners[start]) {
            add_pixel(&o, i % c->w, i / c->w, weights[i]);
            weights[stack[depth++] = i] = -2 - start;
        }
    }
    o.peak_y = owners && par->labels ? owners[start] : 0;
    while (depth) {
        int at = stack[--depth];

        for (int k = 0; k < 9; k++) {
            const int x = at % c->w + k % 3 - 1, y = at / c->w + k / 3 - 1;
            const int region = region_of(c, &par->selection.roi, x, y);
            const int is_outside = !region || (par->arenas && region != own);

            if (par->connectivity == 4 && k % 2 == 0)
                continue;
            *is_dropped |= par->edge && is_outside;
            if (owners || is_outside || weights[y * c->w + x] < 0)
                continue;
            add_pixel(&o, x, y, weights[y * c->w + x]);
            weights[stack[depth++] = y * c->w + x] = -2 - start;
        }
    }
    return o;
}

static int earlier(const void *a, const void *b)
{
    return (int)(((const LFVObject *)a)->id - ((const LFVObject *)b)->id);
}

/* Of equal ones, those of an earlier layer of arenas are kept. peak_x holds that here. */
static int larger(const void *a, const void *b)
{
    int difference = (int)((const LFVObject *)b)->area - (int)((const LFVObject *)a)->area;

    if (!difference)
        difference = ((const LFVObject *)a)->peak_x - ((const LFVObject *)b)->peak_x;
    return difference ? difference : earlier(a, b);
}

/* peak_y holds the label here. */
static int verify_list(const Case *c, const LFVResult *got, const LFVObject *want, int kept,
                       int count)
{
    EXPECT(got->nb_objects == kept && got->left_out == count - kept, "%d blobs, not %d",
           got->nb_objects, kept);
    for (int i = 0; i < kept; i++) {
        const LFVRoiParams *roi = &((const LFVSelectionParams *)c->params)->roi;
        const LFVObject *o = &got->objects[i];
        const int region = ((const LFVBlobsParams *)c->params)->arenas
                               ? want[i].region
                               : region_of(c, roi, (int)lround(o->x), (int)lround(o->y));

        EXPECT(o->id == (want[i].peak_y ? want[i].peak_y : i) &&
                   o->region == (roi->grid || roi->labels ? region : 0) &&
                   !verify_object(o, &want[i]),
               "in blob %d", i);
    }
    return 0;
}

/* blobs has the index of each pixel's blob, or -1. */
static int verify_runs(const Case *c, const LFVResult *got, const int *blobs)
{
    uint64_t count = 0, starts = 0;

    for (int i = 0; i < c->w * c->h; i++) {
        const int is_start = blobs[i] >= 0 && (i % c->w == 0 || blobs[i - 1] != blobs[i]);

        count += is_start;
        starts += is_start * (uint64_t)i * i;
    }
    if (!((const LFVBlobsParams *)c->params)->lists_runs || count > LFV_MAX_LISTED_RUNS)
        return got->runs || got->nb_runs;
    EXPECT(got->runs && got->nb_runs == (int)count, "%d runs, not %d", got->nb_runs, (int)count);
    for (const LFVRun *run = got->runs; run < got->runs + count; run++) {
        const uint64_t start = (uint64_t)run->y * c->w + run->x0;
        int x = run->x0;

        EXPECT(run->y < c->h, "a run below the picture");
        while (x < c->w && blobs[run->y * c->w + x] == run->owner)
            x++;
        EXPECT(x == run->x1 && x > run->x0, "wrong run at %d,%d", run->x0, run->y);
        starts -= start * start;
    }
    EXPECT(!starts, "a run is missing, and another is there twice");
    return 0;
}

static int layer_of(const LFVBlobsPlan *plan, int number)
{
    for (int i = 0; plan->arenas.nb_layers && i < plan->sel.roi.nb_regions; i++)
        if (plan->sel.roi.regions[i].number == number)
            return plan->arenas.layers[i];
    return 0;
}

static int verify_blobs(Case *c, const LFVTask *task, const LFVJob *job)
{
    const LFVBlobsParams *par = c->params;
    int n = c->w * c->h, count = 0, failed;
    double threshold;
    int *weights = weigh_pixels(c, job->src, &threshold, par->arenas),
        *stack = must(calloc(n, sizeof(*stack)));
    int *owners = par->labels || par->split > 0 ? must(calloc(n, sizeof(*owners))) : NULL;
    LFVObject *want = must(calloc(n + 1, sizeof(*want)));

    if (par->fill_holes)
        fill_holes(c, weights, job->src);
    if (par->split > 0)
        split_parts(c, owners, weights);
    for (int i = 0; par->labels && i < n; i++)
        owners[i] = gray_at(c, job->src, i % c->w, i / c->w);
    for (int i = 0; i < n; i++) {
        if (weights[i] >= 0) {
            int is_dropped;

            want[count] = flood(c, weights, owners, stack, i, &is_dropped);
            want[count].peak_x = layer_of(task->plan, want[count].region);
            count += !is_dropped && (int)want[count].area >= par->min_area &&
                     (!par->max_area || (int)want[count].area <= par->max_area);
        }
    }
    qsort(want, count, sizeof(*want), larger);
    qsort(want, LFV_MIN(count, par->max_blobs), sizeof(*want), earlier);
    /* Now the index of its blob for each first pixel, and then for each pixel. */
    memset(stack, -1, n * sizeof(*stack));
    for (int i = 0; i < LFV_MIN(count, par->max_blobs); i++)
        stack[want[i].id] = i;
    for (int i = 0; i < n; i++)
        weights[i] = weights[i] < -1 ? stack[-2 - weights[i]] : -1;
    failed = task->result->threshold != threshold ||
             (!task->writes_numbers && verify_output(c, job, weights)) ||
             verify_runs(c, task->result, weights) ||
             verify_list(c, task->result, want, LFV_MIN(count, par->max_blobs), count) ||
             verify_features(c, task, job, weights);
    free(weights);
    free(owners);
    free(stack);
    free(want);
    return failed;
}

const Suite suite_centroid = {
    .choose = choose_selection,
    .verify = verify_centroid,
    .examples = { "centroid%=otsu", "centroid%=noise:grid=3x2" },
    .hungriest = &(LFVSelectionParams){ "otsu" },
};

const Suite suite_blobs = {
    .choose = choose_blobs,
    .verify = verify_blobs,
    .examples = { "blobs%=track=1", "blobs%=output=labels:split=1:fill_holes=1",
                  "blobs%=otsu:grid=2x2:arenas=1:count=2",
                  "blobs%=output=preview:edge=drop:count=3",
                  "split[a][b];[a][b]blobs%=intensity=1:outline=1" },
    .stateful = 1,
    .hungriest = &(LFVBlobsParams){ { "otsu" }, 8, 1, 0, LFV_MAX_BLOBS, .outline = 1 },
    .extra_frames = 8,
};
