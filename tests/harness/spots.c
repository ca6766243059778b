/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * spots in two steps: its band-pass against float64, and from those weights its list against a
 * search at every pixel and a comparison of all pairs.
 */

#include <math.h>
#include <string.h>

#include "vision/spots/spots.h"
#include "harness.h"

#define UNIT (1 << LFV_WEIGHT_BITS)

typedef struct Spot {
    int x, y; ///< of its disk
    int cell, is_cut, gives_way, area;
    double mass, dx, dy, xx, yy; ///< in levels; the mean offsets, and their mean squares
    LFVObject box;
} Spot;

static void choose_spots(Case *c)
{
    LFVSpotsParams *par = c->params;

    par->diameter = 1 + 2 * pick(c, 1, one_in(c, 8) ? LFV_SPOT_MAX_RADIUS : 6);
    par->sigma = fmin(pick(c, 0, 20) * (par->diameter + 1) / 70.0, 7.75);
    par->selection.invert = pick(c, 0, 1);
    par->selection.output = one_in(c, 2) ? pick(c, 0, 2) : 0;
    c->numbers[0][0] = one_in(c, 2) ? pick(c, 0, 1) : pick(c, 0, lfv_max_value(&c->fmt)) / 16.0;
    snprintf(c->text[0], sizeof(c->text[0]), "%.4f", c->numbers[0][0]);
    par->selection.threshold = one_in(c, 3) ? "noise" : c->text[0];
    par->selection.snr = pick(c, 0, 30) / 10.0;
    par->separation = one_in(c, 2) ? 0 : pick(c, 2, one_in(c, 8) ? 120 : 16) / 2.0;
    par->min_mass = one_in(c, 3) ? pick(c, 0, lfv_max_value(&c->fmt)) : 0;
    par->max_spots = one_in(c, 2) ? LFV_MAX_BLOBS : pick(c, 1, 40);
    par->edge = one_in(c, 3);
    c->nb_frames = 2;
    shrink(c, 200 + par->diameter * par->diameter);
    choose_roi(c, &par->selection.roi);
}

/* It is 0 outside the region. */
static double weight_at(const LFVSpotsPlan *plan, int x, int y)
{
    const LFVRoi *roi = &plan->sel.roi;

    if (x < roi->x || y < roi->y || x >= roi->x + roi->w || y >= roi->y + roi->h)
        return 0;
    return (double)lfv_weight_of(plan->weights[(y - roi->y) * roi->w + x - roi->x]) / UNIT;
}

/* Without the mean of the square, it is the blurred picture. */
static double band_at(const Case *c, const double *gray, const double *taps, int x, int y,
                      int with_square)
{
    const LFVSpotsParams *par = c->params;
    const int r = par->diameter / 2, reach = LFV_MAX(r, (int)lround(4 * par->sigma));
    double blur = 0, total = 0, square = 0;

    for (int v = -reach; v <= reach; v++) {
        for (int u = -reach; u <= reach; u++) {
            const double level =
                gray[LFV_CLIP(y + v, 0, c->h - 1) * c->w + LFV_CLIP(x + u, 0, c->w - 1)];

            blur += taps[abs(u)] * taps[abs(v)] * level;
            total += taps[abs(u)] * taps[abs(v)];
            square += abs(u) <= r && abs(v) <= r ? level : 0;
        }
    }
    blur = blur / total - (with_square ? square / (par->diameter * par->diameter) : 0);
    return !par->selection.invert ? blur : with_square ? -blur : lfv_max_value(&c->fmt) - blur;
}

/* Each tap is within 2^-16, and the centre takes up the sum of those errors. */
static int verify_band(const Case *c, const LFVSpotsPlan *plan, const double *gray)
{
    const LFVSpotsParams *par = c->params;
    const LFVRoi *roi = &plan->sel.roi;
    const int reach = (int)lround(4 * par->sigma);
    const double slack = 2.0 / UNIT + lfv_max_value(&c->fmt) * reach / 16384.0;
    double taps[LFV_SPOT_MAX_RADIUS + 1] = { 1 };

    for (int i = 1; i <= reach; i++)
        taps[i] = exp(-i * i / (2 * par->sigma * par->sigma));
    for (int i = 0; i < c->w * c->h; i++) {
        const int x = i % c->w, y = i / c->w;
        const double got = weight_at(plan, x, y);
        const double want =
            region_of(c, &par->selection.roi, x, y) ? band_at(c, gray, taps, x, y, 1) : 0;

        EXPECT(fabs(got - fmax(want, 0)) <= slack, "the band-pass at (%d, %d) is %g, not %g", x, y,
               got, want);
    }
    for (int i = 0; plan->blurred && i < roi->w * roi->h; i++)
        EXPECT(fabs((double)plan->blurred[i] / UNIT -
                    band_at(c, gray, taps, roi->x + i % roi->w, roi->y + i / roi->w, 0)) <= slack,
               "the blurred pixel %d is wrong", i);
    return 0;
}

static int is_peak(const LFVSpotsPlan *plan, int x, int y, int reach)
{
    const double own = weight_at(plan, x, y);

    for (int v = -reach; own > 0 && v <= reach; v++)
        for (int u = -reach; u <= reach; u++)
            if (weight_at(plan, x + u, y + v) > own - (v < 0 || (!v && u < 0)) * 0.5 / UNIT)
                return 0;
    return own > 0;
}

/* With kept, it marks the disk's pixels there. */
static Spot measure_disk(const Case *c, const LFVSpotsPlan *plan, int x, int y, int *kept)
{
    const LFVSpotsParams *par = c->params;
    const int r = par->diameter / 2;
    Spot s = { x, y, .box = { .x1 = c->w, .y1 = c->h } };

    for (int i = 0; i < par->diameter * par->diameter; i++) {
        const int u = i % par->diameter - r, v = i / par->diameter - r;
        const double weight = weight_at(plan, x + u, y + v);

        if (u * u + v * v > r * r)
            continue;
        s.is_cut |= par->edge && !region_of(c, &par->selection.roi, x + u, y + v);
        if (weight <= 0)
            continue;
        s.area++;
        s.mass += weight;
        s.dx += weight * u;
        s.dy += weight * v;
        s.xx += weight * u * u;
        s.yy += weight * v * v;
        s.box = (LFVObject){ 0, LFV_MIN(s.box.x1, x + u), LFV_MIN(s.box.y1, y + v),
                             LFV_MAX(s.box.x2, x + u), y + v };
        if (kept)
            kept[(y + v) * c->w + x + u] = 0;
    }
    s.dx /= s.mass;
    s.dy /= s.mass;
    s.xx /= s.mass;
    s.yy /= s.mass;
    return s;
}

static Spot settle(const Case *c, const LFVSpotsPlan *plan, int x, int y)
{
    Spot s = measure_disk(c, plan, x, y, NULL);

    for (int moves = 0; moves < 10 && fmax(fabs(s.dx), fabs(s.dy)) > 0.6; moves++)
        s = measure_disk(c, plan, s.x + (s.dx > 0.6) - (s.dx < -0.6),
                         s.y + (s.dy > 0.6) - (s.dy < -0.6), NULL);
    return s;
}

static int heavier_first(const void *a, const void *b)
{
    const Spot *p = a, *q = b;

    return round(p->mass) != round(q->mass) ? (p->mass < q->mass) * 2 - 1 : p->cell - q->cell;
}

static int in_raster_order(const void *a, const void *b)
{
    const Spot *p = a, *q = b;

    return p->y != q->y ? p->y - q->y : p->x - q->x;
}

/* Places are compared in 1024ths of a pixel. */
static int are_close(const Spot *a, const Spot *b, double separation)
{
    const double dx = a->x - b->x + (trunc(a->dx * 1024) - trunc(b->dx * 1024)) / 1024;
    const double dy = a->y - b->y + (trunc(a->dy * 1024) - trunc(b->dy * 1024)) / 1024;

    return dx * dx + dy * dy < separation * separation;
}

/* Returns their number. The heaviest come first. */
static int list_spots(const Case *c, const LFVSpotsPlan *plan, Spot *spots)
{
    const LFVSpotsParams *par = c->params;
    const double separation = par->separation > 0 ? par->separation : par->diameter + 1;
    const int reach = (int)fmax(separation / sqrt(2) - 0.5, 1);
    int count = 0, left = 0;

    for (int i = 0; i < c->w * c->h; i++) {
        const int x = i % c->w, y = i / c->w;

        if (weight_at(plan, x, y) < plan->result.threshold || !is_peak(plan, x, y, reach))
            continue;
        spots[count] = settle(c, plan, x, y);
        spots[count].cell =
            (y - plan->sel.roi.y) / (reach + 1) * c->w + (x - plan->sel.roi.x) / (reach + 1);
        count += !spots[count].is_cut && round(spots[count].mass) >= fmax(par->min_mass, 1);
    }
    qsort(spots, count, sizeof(*spots), heavier_first);
    for (int round = 0; round < 3; round++) {
        for (int i = count - 1; i > 0; i--) {
            spots[i].gives_way = 0;
            for (int k = 0; k < i && !spots[i].gives_way; k++)
                spots[i].gives_way =
                    !spots[k].gives_way && are_close(&spots[i], &spots[k], separation);
        }
    }
    for (int i = 0; i < count; i++)
        if (!spots[i].gives_way)
            spots[left++] = spots[i];
    return left;
}

static int verify_spot(const Case *c, const LFVObject *o, const Spot *s)
{
    const LFVRoiParams *roi = &((const LFVSelectionParams *)c->params)->roi;
    const double spread = s->xx - s->dx * s->dx + s->yy - s->dy * s->dy;

    EXPECT(fabs(o->x - s->x - s->dx) < 1e-9 && fabs(o->y - s->y - s->dy) < 1e-9, "wrong position");
    EXPECT(o->mass == round(s->mass) && (int)o->area == s->area, "wrong mass or area");
    EXPECT(o->x1 == s->box.x1 && o->y1 == s->box.y1 && o->x2 == s->box.x2 && o->y2 == s->box.y2,
           "wrong box");
    EXPECT(fabs(o->major * o->major + o->minor * o->minor - spread) < 1e-6, "wrong axes");
    EXPECT(fabs(o->m10 - o->x * o->mass) < 0.51 && fabs(o->m01 - o->y * o->mass) < 0.51,
           "wrong sums");
    EXPECT(o->region == (roi->grid || roi->labels
                             ? region_of(c, roi, (int)lround(o->x), (int)lround(o->y))
                             : 0),
           "wrong region");
    return 0;
}

static int verify_list(Case *c, const LFVTask *task, const LFVJob *job, Spot *spots, int *kept)
{
    const LFVResult *got = task->result;
    const int found = list_spots(c, task->plan, spots);
    const int count = LFV_MIN(found, ((const LFVSpotsParams *)c->params)->max_spots);

    EXPECT(got->nb_objects == count && got->left_out == found - count, "%d spots, not %d",
           got->nb_objects, count);
    qsort(spots, count, sizeof(*spots), in_raster_order);
    memset(kept, -1, sizeof(*kept) * c->w * c->h);
    for (int i = 0; i < count; i++) {
        EXPECT(got->objects[i].id == i && !verify_spot(c, &got->objects[i], &spots[i]),
               "in spot %d", i);
        measure_disk(c, task->plan, spots[i].x, spots[i].y, kept);
    }
    return verify_output(c, job, kept);
}

/* The root of the sum of the squares of the band-pass's taps, or without the square the blur's. */
static double noise_gain(const LFVSpotsParams *par, int with_square)
{
    const int r = par->diameter / 2, reach = (int)(4 * par->sigma + 0.5);
    double taps[2 * LFV_SPOT_MAX_RADIUS + 1] = { 0 }, *middle = taps + LFV_SPOT_MAX_RADIUS,
                                          total = 0, sum = 0;

    for (int i = -reach; i <= reach; i++)
        total += middle[i] = i ? exp(-i * i / (2 * par->sigma * par->sigma)) : 1;
    for (int v = -LFV_SPOT_MAX_RADIUS; v <= LFV_SPOT_MAX_RADIUS; v++)
        for (int u = -LFV_SPOT_MAX_RADIUS; u <= LFV_SPOT_MAX_RADIUS; u++)
            sum += pow(middle[u] * middle[v] / total / total -
                           (with_square && abs(u) <= r && abs(v) <= r) / pow(par->diameter, 2),
                       2);
    return sqrt(sum);
}

/* Its size, or -1 where the picture is mostly flat. */
static double second_difference(const Case *c, const double *gray, int x, int y)
{
    static const int taps[] = { 1, -2, 1, -2, 4, -2, 1, -2, 1 };
    double levels[9], sum = 0, median;
    int alike = 0;

    for (int i = 0; i < 9; i++) {
        levels[i] = gray[walk_inside(y + i / 3 * 2 - 2, c->h, LFV_BORDER_REPLICATE) * c->w +
                         walk_inside(x + i % 3 * 2 - 2, c->w, LFV_BORDER_REPLICATE)];
        sum += taps[i] * levels[i];
    }
    median = median_of(levels, 9);
    for (int i = 0; i < 9; i++)
        alike += levels[i] == median;
    return alike > 4 ? -1 : fabs(sum);
}

/* How far a pixel lies below the eight around it, or below each pair of them; or -1. */
static double depth_at(const LFVSpotsParams *par, const LFVSpotsPlan *plan, int x, int y,
                       int by_pairs)
{
    const LFVRoi *roi = &plan->sel.roi;
    const int d = (int)fmax(3, 0.75 * LFV_MAX(par->diameter / 2, (int)lround(4 * par->sigma)));
    const uint32_t *centre = plan->blurred + (y - roi->y) * roi->w + x - roi->x;
    double rim = INFINITY;

    if (x - d < roi->x || y - d < roi->y || x + d >= roi->x + roi->w || y + d >= roi->y + roi->h)
        return -1;
    for (int v = -d; v <= d; v += d)
        for (int u = -d; u <= d; u += d)
            if (u || v)
                rim = fmin(
                    rim,
                    (centre[v * roi->w + u] + centre[(by_pairs ? -1 : 1) * (v * roi->w + u)]) >> 1);
    return rim > *centre ? (rim - *centre) / UNIT : -1;
}

/* The median of grain, the last sixteenth of the pits or the first quarter of the dips. */
static double quantile_of(const Case *c, const LFVSpotsPlan *plan, const double *gray, int measure)
{
    static const double shares[] = { 0.5, 0.9375, 0.25 };
    static double sizes[1 << 14];
    int count = 0;

    for (int i = 0; i < plan->nb_samples; i++) {
        const int x = (uint16_t)plan->samples[i], y = (int)(plan->samples[i] >> 16);

        sizes[count] = measure ? depth_at(c->params, plan, x, y, measure == 2)
                               : second_difference(c, gray, x, y);
        count += sizes[count] >= 0;
    }
    if (!count)
        return 0;
    median_of(sizes, count);
    return sizes[(int)ceil(shares[measure] * count) - 1];
}

static int verify_threshold(const Case *c, const LFVSpotsPlan *plan, const double *gray)
{
    const LFVSpotsParams *par = c->params;
    const double gain = par->selection.snr * noise_gain(par, 1);
    double want = c->numbers[0][0], slack = 0;

    for (int i = 0; i < plan->nb_samples; i++)
        EXPECT(region_of(c, &par->selection.roi, (uint16_t)plan->samples[i],
                         (int)(plan->samples[i] >> 16)),
               "a sample lies outside the region");
    if (par->selection.threshold != c->text[0]) {
        const double by_grain = quantile_of(c, plan, gray, 0) * 1.4826 / 6;
        const double by_depth = fmin(quantile_of(c, plan, gray, 1) / 1.411,
                                     2.5 * quantile_of(c, plan, gray, 2) / 0.239) /
                                noise_gain(par, 0);

        want = fmax(gain * fmax(by_grain, by_depth), 1);
        /* A quantile may lie anywhere in its bin. */
        slack = want / 30 + gain / 8 + 1.0 / UNIT;
    }
    EXPECT(fabs(plan->result.threshold - want) <= slack, "the threshold is %g, not %g",
           plan->result.threshold, want);
    return 0;
}

static int verify_spots(Case *c, const LFVTask *task, const LFVJob *job)
{
    const int n = c->w * c->h;
    double *gray = must(calloc(n, sizeof(*gray)));
    Spot *spots = must(calloc(n / 2 + 2, sizeof(*spots)));
    int *kept = must(calloc(n, sizeof(*kept))), failed;

    for (int i = 0; i < n; i++)
        gray[i] = gray_at(c, job->src, i % c->w, i / c->w);
    failed = verify_band(c, task->plan, gray) || verify_threshold(c, task->plan, gray) ||
             verify_list(c, task, job, spots, kept);
    free(gray);
    free(spots);
    free(kept);
    return failed;
}

const Suite suite_spots = {
    .choose = choose_spots,
    .verify = verify_spots,
    .examples = { "spots%=5:track=1", "spots%=output=preview:edge=drop:grid=2" },
    .stateful = 1,
    .hungriest =
        &(LFVSpotsParams){
            { .output = LFV_OUTPUT_MASK }, 3, .separation = 1, .max_spots = LFV_MAX_BLOBS },
    .extra_frames = 3,
};
