/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Turns rectangles, ellipses, polygons, grids and labels into runs of pixels. */

#include <errno.h>
#include <math.h>
#include <string.h>

#include "vision/base/parse.h"
#include "polygon.h"
#include "roi.h"

#define NB_NUMBERS (UINT16_MAX + 1)

typedef struct Box {
    int x, y, w, h;
} Box;

typedef struct Painter {
    const LFVRoiParams *par;
    int w;             ///< of the picture
    Box box;           ///< the rectangle, which may reach outside the picture
    int columns, rows; ///< of the grid, which without the option has one cell
    LFVPolygon polygon;
    uint16_t line[LFV_MAX_SIDE + 1];
    uint8_t inside[LFV_MAX_SIDE];
} Painter;

/* How many pixels at each end of row y of a w x h box have their centres outside its ellipse. */
static int ellipse_margin(int64_t y, int64_t w, int64_t h)
{
    int64_t dy = 2 * y + 1 - h, room = w * w * (h * h - dy * dy), low = 0, high = (w + 1) / 2;

    while (low < high) {
        int64_t x = (low + high) / 2, dx = 2 * x + 1 - w;

        if (dx * dx * h * h <= room)
            high = x;
        else
            low = x + 1;
    }
    return (int)low;
}

/* The part of row y that a box's shape and the picture have in common. */
static LFVSpan span_of(const Painter *p, Box box, int y)
{
    const int margin =
        p->par->shape == LFV_REGION_ELLIPSE ? ellipse_margin(y - box.y, box.w, box.h) : 0;
    const int x0 = LFV_MAX(box.x + margin, 0), x1 = LFV_MIN(box.x + box.w - margin, p->w);

    return x0 < x1 ? (LFVSpan){ x0, x1 } : (LFVSpan){ 0 };
}

static Box cell_at(const Painter *p, int column, int row)
{
    const int x = column * p->box.w / p->columns, y = row * p->box.h / p->rows;

    return (Box){ p->box.x + x, p->box.y + y, (column + 1) * p->box.w / p->columns - x,
                  (row + 1) * p->box.h / p->rows - y };
}

/* Fills p->line with the region of each pixel, or 0. */
static void paint_row(Painter *p, int y)
{
    const int row = ((y - p->box.y + 1) * p->rows - 1) / p->box.h;
    const uint16_t *labels = p->par->labels ? p->par->labels + (size_t)y * p->w : NULL;

    memset(p->line, 0, (p->w + 1) * sizeof(*p->line));
    for (int column = 0; column < p->columns; column++) {
        const LFVSpan span = span_of(p, cell_at(p, column, row), y);

        for (int x = span.x0; x < span.x1; x++)
            p->line[x] = labels ? labels[x] : 1 + row * p->columns + column;
    }
    if (!p->polygon.count)
        return;
    lfv_polygon_row(&p->polygon, p->inside, p->w, y);
    for (int x = 0; x < p->w; x++)
        p->line[x] = p->inside[x] ? p->line[x] : 0;
}

/* Returns their number. With runs of NULL, it only counts them. */
static int list_runs(Painter *p, LFVRun *runs, int y)
{
    int count = 0;

    /* A command may move a plain shape in every frame, so that takes no look at each pixel. */
    if (!p->par->points && !p->par->grid && !p->par->labels) {
        const LFVSpan span = span_of(p, p->box, y);

        if (runs && span.x1)
            *runs = (LFVRun){ span.x0, span.x1, y, 1 };
        return span.x1 > 0;
    }
    paint_row(p, y);
    for (int x = 0, x0 = 0; x < p->w; x++) {
        if (p->line[x + 1] == p->line[x])
            continue;
        if (runs && p->line[x])
            runs[count] = (LFVRun){ x0, x + 1, y, p->line[x] };
        count += p->line[x] > 0;
        x0 = x + 1;
    }
    return count;
}

static int plan_runs(LFVTask *task, LFVRoi *roi, Painter *p)
{
    int count = 0;

    roi->spans = lfv_task_alloc(task, task->in->h, sizeof(*roi->spans));
    roi->first_run = lfv_task_alloc(task, task->in->h + 1, sizeof(*roi->first_run));
    if (task->out_of_memory)
        return -ENOMEM;
    for (int y = 0; y < task->in->h; y++) {
        count += y >= roi->y && y < roi->y + roi->h ? list_runs(p, NULL, y) : 0;
        roi->first_run[y + 1] = count;
        if (count > LFV_MAX_ROI_RUNS)
            return lfv_fail(&task->error, EINVAL,
                            "%s: the regions are too intricate. They may have %d horizontal runs "
                            "of pixels in all",
                            p->par->labels ? "regions"
                            : p->par->grid ? "grid"
                                           : "roi_points",
                            LFV_MAX_ROI_RUNS);
    }
    if (!count && (p->par->points || p->par->labels))
        return lfv_fail(&task->error, EINVAL,
                        "%s: no pixel of the %dx%d picture is inside the region",
                        p->par->points ? "roi_points" : "regions", task->in->w, task->in->h);
    roi->runs = lfv_task_alloc(task, count, sizeof(*roi->runs));
    if (task->out_of_memory)
        return -ENOMEM;
    for (int y = roi->y; y < roi->y + roi->h; y++) {
        LFVRun *runs = roi->runs + roi->first_run[y];

        if ((count = list_runs(p, runs, y)))
            roi->spans[y] = (LFVSpan){ runs[0].x0, runs[count - 1].x1 };
        for (int i = 1; i < count; i++)
            roi->has_gaps |= runs[i].x0 > runs[i - 1].x1;
    }
    return 0;
}

static void add_run(LFVRegion *region, const LFVRun *run)
{
    const int end = LFV_MAX(region->x + region->w, run->x1);

    region->runs[region->nb_runs++] = *run;
    region->x = region->w ? LFV_MIN(region->x, run->x0) : run->x0;
    region->y = region->runs->y;
    region->w = end - region->x;
    region->h = run->y + 1 - region->y;
}

/* Sorts the runs by region. Each cell is one, even if none of its pixels counts. */
static int plan_regions(LFVTask *task, LFVRoi *roi, int cells)
{
    const int nb_runs = roi->first_run[task->in->h];
    int *table = lfv_task_alloc(task, NB_NUMBERS, sizeof(*table)); /* runs, and then the index */
    LFVRun *sorted = lfv_task_alloc(task, nb_runs, sizeof(*sorted));
    int sides = 0;

    roi->regions = lfv_task_alloc(task, LFV_MAX_REGIONS, sizeof(*roi->regions));
    if (task->out_of_memory)
        return -ENOMEM;
    for (int i = 0; i < nb_runs; i++)
        table[roi->runs[i].owner]++;
    for (int number = 1; number < NB_NUMBERS; number++) {
        if (!table[number] && number > cells)
            continue;
        if (roi->nb_regions == LFV_MAX_REGIONS)
            return lfv_fail(&task->error, EINVAL, "regions: the picture has more than %d levels",
                            LFV_MAX_REGIONS);
        roi->regions[roi->nb_regions] = (LFVRegion){ .number = number, .runs = sorted };
        sorted += table[number];
        table[number] = roi->nb_regions++;
    }
    for (int i = 0; i < nb_runs; i++)
        add_run(&roi->regions[table[roi->runs[i].owner]], &roi->runs[i]);
    for (int i = 0; i < roi->nb_regions; i++)
        sides += roi->regions[i].w + roi->regions[i].h;
    if (sides > LFV_MAX_REGION_SIDES)
        return lfv_fail(
            &task->error, EINVAL,
            "%s: the regions are too large. Their widths and heights may add up to %d, not %d",
            cells ? "grid" : "regions", LFV_MAX_REGION_SIDES, sides);
    return 0;
}

static int parse_grid(Painter *p, LFVError *err)
{
    const int ret =
        lfv_parse_size("grid", p->par->grid, &p->columns, &p->rows, LFV_MAX_REGIONS, err);

    if (ret < 0)
        return ret;
    if (p->par->labels)
        return lfv_fail(err, EINVAL, "grid and regions both number the regions; give only one");
    if (p->columns * p->rows > LFV_MAX_REGIONS)
        return lfv_fail(err, EINVAL, "grid: %dx%d is more than %d cells", p->columns, p->rows,
                        LFV_MAX_REGIONS);
    if (p->columns > p->box.w || p->rows > p->box.h)
        return lfv_fail(err, EINVAL, "grid: %dx%d cells do not fit in %dx%d pixels", p->columns,
                        p->rows, p->box.w, p->box.h);
    return 0;
}

int lfv_roi_plan(LFVTask *task, LFVRoi *roi, const LFVRoiParams *par)
{
    const int w = task->in->w, h = task->in->h;
    const Box box = { par->x, par->y, par->w ? par->w : w - par->x, par->h ? par->h : h - par->y };
    Painter *p = lfv_task_alloc(task, 1, sizeof(*p));
    int ret;

    roi->x = LFV_MAX(box.x, 0);
    roi->y = LFV_MAX(box.y, 0);
    roi->w = LFV_MIN(box.x + box.w, w) - roi->x;
    roi->h = LFV_MIN(box.y + box.h, h) - roi->y;
    if (roi->w < 1 || roi->h < 1)
        return lfv_fail(&task->error, EINVAL,
                        "roi_x, roi_y: the region at (%d, %d) lies outside the %dx%d picture",
                        box.x, box.y, w, h);
    if (!p)
        return -ENOMEM;
    p->par = par;
    p->w = w;
    p->box = box;
    p->columns = p->rows = 1;
    if ((par->grid && (ret = parse_grid(p, &task->error)) < 0) ||
        (par->points &&
         (ret = lfv_polygon_parse(&p->polygon, "roi_points", par->points, &task->error)) < 0) ||
        (ret = plan_runs(task, roi, p)) < 0)
        return ret;
    return par->grid || par->labels ? plan_regions(task, roi, par->grid ? p->columns * p->rows : 0)
                                    : 0;
}

LFVBitmap lfv_roi_bitmap(LFVTask *task, const LFVRoi *roi)
{
    const LFVBitmap bitmap = lfv_bitmap_alloc(task);

    for (int i = 0; bitmap.words && i < roi->first_run[task->in->h]; i++)
        lfv_bitmap_set(&bitmap, roi->runs[i].x0, roi->runs[i].x1, roi->runs[i].y);
    return bitmap;
}

int lfv_roi_region_at(const LFVRoi *roi, double x, double y)
{
    int column, row;

    if (!roi->nb_regions)
        return 0;
    column = (int)floor(x + 0.5);
    row = (int)floor(y + 0.5);
    for (int low = roi->first_run[row], high = roi->first_run[row + 1]; low < high;) {
        const LFVRun *run = &roi->runs[(low + high) / 2];

        if (column < run->x0)
            high = (low + high) / 2;
        else if (column >= run->x1)
            low = (low + high) / 2 + 1;
        else
            return run->owner;
    }
    return 0;
}
