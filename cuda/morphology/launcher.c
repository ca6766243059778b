/*
 * Launches dilation and erosion.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/runtime/planes.h"
#include "chord_program.h"

/* Tiles for a rectangle, best first. The flat ones serve a rectangle's rows alone. */
static const struct {
    int w, h;
} tiles[] = { { 256, 64 }, { 256, 32 }, { 128, 64 }, { 128, 32 }, { 256, 16 }, { 256, 8 } };

enum Route {
    ROUTE_SQUARE,
    ROUTE_RECT,
    ROUTE_NESTED,
    ROUTE_CHORDS,
};

typedef struct State {
    int route;
    int split; ///< the rectangle is too large for one tile, so its columns go first, by themselves
    /* Those of the route: for erosion, and for dilation. */
    LFV_KERNEL(LFVKernelFrame) square[2];
    LFV_KERNEL(LFVRectArgs) rect[2];
    LFV_KERNEL(LFVNestedArgs) nested[2];
    LFV_KERNEL(LFVChordArgs) chords[2];
    CUdeviceptr program[2][LFV_MAX_PLANES];
    LFVImage spare[2], between;
} State;

static int shared_size(const LFVRectTile *tile, int pixel, int h)
{
    return tile->pitch * (tile->h + h - 1) + tile->mid_pitch * tile->h * pixel;
}

/* Returns 0 if no tile can hold a w x h rectangle. */
static int choose_tile(LFVRectTile *tile, int pixel, int w, int h)
{
    for (int i = 0; i < LFV_COUNT(tiles); i++) {
        int bytes = tiles[i].w + (w - 1) * pixel;

        *tile = (LFVRectTile){ tiles[i].w, tiles[i].h, LFV_ALIGN(bytes + 15, 16),
                               LFV_ALIGN(bytes + 3, 4) / pixel | 1 };
        /* A tall tile pays only where it spares a tall halo. */
        if (tile->h > 32 && h < 32)
            continue;
        if (tile->h * (h == 1 ? pixel : 1) >= 32 && shared_size(tile, pixel, h) <= LFV_MAX_SHARED)
            return 1;
    }
    return 0;
}

static int nested_halo(const LFVStructElem *elem, int pixel)
{
    return LFV_ALIGN(elem->w / 2 * pixel, 16);
}

/* Whether it is symmetric about its anchor, with one chord in a column, and none longer than the
 * next one inwards. */
static int is_nested(const LFVStructElem *elem)
{
    int length[LFV_MAX_MASK] = { 0 };
    int nested = elem->w == 2 * elem->anchor_x + 1 && elem->h == 2 * elem->anchor_y + 1 &&
                 elem->nb_chords == elem->w;

    for (const LFVChord *c = elem->chords; c < elem->chords + elem->nb_chords; c++) {
        nested &= 2 * c->y + c->length == elem->h;
        length[c->x] = c->length;
    }
    for (int x = 0; nested && x < elem->anchor_x; x++)
        nested = length[x] == length[elem->w - 1 - x] && length[x] <= length[x + 1];
    return nested;
}

static int best_route(const LFVTask *task, const LFVStructElem *elem)
{
    const int is_small = elem->w == 3 && elem->h == 3 && elem->anchor_x == 1 && elem->anchor_y == 1;
    int is_cross = elem->nb_chords == 3;

    for (const LFVChord *c = elem->chords; is_cross && c < elem->chords + 3; c++)
        is_cross = c->x == 1 ? c->length == 3 : c->length == 1 && c->y == 1;
    if (is_small && (elem->is_rect || is_cross))
        return ROUTE_SQUARE;
    if (elem->is_rect)
        return ROUTE_RECT;
    for (int p = 0; p < task->in->fmt.nb_planes; p++)
        if (nested_halo(elem, lfv_task_extent(task, p).pixel) > LFV_NESTED_HALO)
            return ROUTE_CHORDS;
    return is_nested(elem) ? ROUTE_NESTED : ROUTE_CHORDS;
}

static void find_kernel(LFVTask *task, State *s, int dilate)
{
    const char *type = lfv_type_name(&task->in->fmt), *pick = dilate ? "max" : "min";

    if (s->route == ROUTE_SQUARE)
        LFV_FIND_KERNEL(task, s->square[dilate], LFVKernelFrame, square, "%s_%s_%s",
                        ((const LFVMorphPlan *)task->plan)->elem->is_rect ? "square" : "cross",
                        type, pick);
    else if (s->route == ROUTE_RECT)
        LFV_FIND_KERNEL(task, s->rect[dilate], LFVRectArgs, rect, "rect_%s_%s", type, pick);
    else if (s->route == ROUTE_NESTED)
        LFV_FIND_KERNEL(task, s->nested[dilate], LFVNestedArgs, nested, "nested_%s_%s", type, pick);
    else
        LFV_FIND_KERNEL(task, s->chords[dilate], LFVChordArgs, chords, "chords_%s_%s", type, pick);
}

static void prepare(LFVTask *task, void *state)
{
    const LFVMorphPlan *plan = task->plan;
    const LFVStructElem *elem = &plan->elem[0];
    State *s = state;

    s->route = lfv_cuda(task)->device->variant.no_rect ? ROUTE_CHORDS : best_route(task, elem);
    for (int dilate = 0; dilate < 2; dilate++) {
        if (plan->mode == (dilate ? LFV_MORPH_ERODE : LFV_MORPH_DILATE))
            continue;
        find_kernel(task, s, dilate);
        for (int p = 0; p < task->in->fmt.nb_planes; p++) {
            int pixel = lfv_task_extent(task, p).pixel;
            LFVRectTile tile;

            if (s->route == ROUTE_RECT)
                s->split |= !choose_tile(&tile, pixel, elem->w, elem->h);
            else if (s->route == ROUTE_CHORDS)
                s->program[dilate][p] = lfv_cuda_chord_program(task, &plan->elem[dilate], pixel);
        }
    }
    for (int i = 0; i < plan->nb_spares; i++)
        lfv_cuda_alloc_image(task, &s->spare[i], task->in);
    if (s->split)
        lfv_cuda_alloc_image(task, &s->between, task->in);
    if (!plan->nb_spares && !s->split)
        lfv_cuda_take_batches(task);
}

/* Returns 0 for a plane that is not filtered. */
static int describe(LFVKernelPlane *plane, const LFVTask *task, int p, const LFVImage *dst,
                    const LFVImage *src, int dilate)
{
    const LFVLayout *layout = &task->in->fmt.plane[p];
    uint32_t outside[4];

    for (int c = 0; c < layout->channels; c++)
        outside[c] = lfv_morph_fill(task, layout->component[c], dilate);
    *plane = lfv_cuda_plane(task, p, dst, src, ((const LFVMorphPlan *)task->plan)->planes);
    plane->fill = lfv_cuda_word(&task->in->fmt, p, outside);
    return plane->keep != UINT32_MAX;
}

static void queue_square(LFVTask *task, const LFVImage *dst, const LFVImage *src, int dilate)
{
    const State *s = lfv_cuda(task)->state;
    LFVKernelFrame frame;
    LFVPlaneGrid layers = lfv_grid_begin(task, &frame, ((const LFVMorphPlan *)task->plan)->border,
                                         LFV_SQUARE_THREADS);

    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        LFVKernelPlane plane;

        if (describe(&plane, task, p, dst, src, dilate))
            lfv_grid_add(&layers, &plane, LFV_SQUARE_W, LFV_SQUARE_H);
    }
    layers.grid.shared = LFV_SQUARE_PITCH * (LFV_SQUARE_H + 2);
    LFV_LAUNCH(task, s->square[dilate], frame, layers.grid);
}

static void queue_rect(LFVTask *task, const LFVImage *dst, const LFVImage *src, int dilate,
                       const LFVStructElem *elem)
{
    const State *s = lfv_cuda(task)->state;
    LFVRectArgs args = {
        .w = elem->w, .h = elem->h, .anchor_x = elem->anchor_x, .anchor_y = elem->anchor_y
    };
    LFVPlaneGrid layers = lfv_grid_begin(
        task, &args.frame, ((const LFVMorphPlan *)task->plan)->border, LFV_RECT_THREADS);

    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        LFVRectTile *tile = &args.tile[layers.count];
        LFVKernelPlane plane;

        if (!describe(&plane, task, p, dst, src, dilate))
            continue;
        choose_tile(tile, 1 << plane.log2_pixel, args.w, args.h);
        lfv_grid_add(&layers, &plane, tile->w, tile->h);
        layers.grid.shared =
            LFV_MAX(layers.grid.shared, shared_size(tile, 1 << plane.log2_pixel, args.h));
    }
    LFV_LAUNCH(task, s->rect[dilate], args, layers.grid);
}

static void queue_nested(LFVTask *task, const LFVImage *dst, const LFVImage *src, int dilate)
{
    const LFVMorphPlan *plan = task->plan;
    const LFVStructElem *elem = &plan->elem[dilate];
    const State *s = lfv_cuda(task)->state;
    LFVNestedArgs args = { .reach_x = elem->anchor_x, .reach_y = elem->anchor_y };
    LFVPlaneGrid layers = lfv_grid_begin(task, &args.frame, plan->border, LFV_NESTED_THREADS);

    for (int i = 0; i < elem->nb_chords; i++)
        args.columns[elem->chords[i].length / 2] += elem->chords[i].x <= elem->anchor_x;
    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        LFVKernelPlane plane;

        if (describe(&plane, task, p, dst, src, dilate))
            lfv_grid_add(&layers, &plane,
                         LFV_NESTED_PITCH - 2 * nested_halo(elem, 1 << plane.log2_pixel),
                         LFV_NESTED_H);
    }
    layers.grid.shared =
        LFV_NESTED_PITCH * (args.reach_y > LFV_NESTED_STAGE ? 2 * (LFV_NESTED_H + LFV_NESTED_STAGE)
                                                            : LFV_NESTED_H + 2 * args.reach_y);
    LFV_LAUNCH(task, s->nested[dilate], args, layers.grid);
}

static void queue_chords(LFVTask *task, const LFVImage *dst, const LFVImage *src, int dilate)
{
    const LFVMorphPlan *plan = task->plan;
    const State *s = lfv_cuda(task)->state;
    int rows = LFV_CHORD_H + LFV_MIN(plan->elem[0].h, LFV_CHORD_CELL_H) - 1;
    LFVChordArgs args = { .table_size = rows * LFV_CHORD_PITCH };
    LFVPlaneGrid layers = lfv_grid_begin(task, &args.frame, plan->border, LFV_CHORD_THREADS);

    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        LFVKernelPlane plane;

        if (describe(&plane, task, p, dst, src, dilate))
            args.program[lfv_grid_add(&layers, &plane, LFV_CHORD_W, LFV_CHORD_H)] =
                s->program[dilate][p];
    }
    layers.grid.shared = 2 * args.table_size;
    LFV_LAUNCH(task, s->chords[dilate], args, layers.grid);
}

static void queue_pass(LFVTask *task, const LFVImage *dst, const LFVImage *src, int dilate)
{
    const LFVStructElem *elem = &((const LFVMorphPlan *)task->plan)->elem[dilate];
    const State *s = lfv_cuda(task)->state;

    if (s->route == ROUTE_SQUARE) {
        queue_square(task, dst, src, dilate);
    } else if (s->route == ROUTE_NESTED) {
        queue_nested(task, dst, src, dilate);
    } else if (s->route == ROUTE_CHORDS) {
        queue_chords(task, dst, src, dilate);
    } else if (!s->split) {
        queue_rect(task, dst, src, dilate, elem);
    } else {
        LFVImage between = lfv_cuda_align(task, &s->between, src);

        queue_rect(task, &between, src, dilate,
                   &(LFVStructElem){ .w = 1, .h = elem->h, .anchor_y = elem->anchor_y });
        queue_rect(task, dst, &between, dilate,
                   &(LFVStructElem){ .w = elem->w, .h = 1, .anchor_x = elem->anchor_x });
    }
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    const State *s = state;
    LFVImage spare[2] = { lfv_cuda_align(task, &s->spare[0], job->src),
                          lfv_cuda_align(task, &s->spare[1], job->src) };

    lfv_morph_compose(task, job, spare, queue_pass);
    lfv_cuda_copy_others(task, &job->dst[0], job->src, ((const LFVMorphPlan *)task->plan)->planes);
}

const LFVLauncher lfv_launcher_morphology = {
    .state_size = sizeof(State), .prepare = prepare, .queue = queue, .takes_planar_rgb = 1
};
