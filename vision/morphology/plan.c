/*
 * Turns a mask into chords, and a mode into passes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <stdlib.h>

#include "vision/base/border.h"
#include "morphology.h"

static int in_shape(int shape, int dx, int dy, int rx, int ry)
{
    switch (shape) {
    case LFV_SHAPE_CROSS:
        return !dx || !dy;
    case LFV_SHAPE_DIAMOND:
        return abs(dx) * ry + abs(dy) * rx <= rx * ry;
    case LFV_SHAPE_DISK:
        return dx * dx * ry * ry + dy * dy * rx * rx <= rx * rx * ry * ry;
    default:
        return 1;
    }
}

static int make_mask(LFVMask *mask, const LFVMorphParams *par, LFVError *err)
{
    int w = 3, h = 3, ret;

    if (par->size && (ret = lfv_parse_size("size", par->size, &w, &h, LFV_MAX_MASK, err)) < 0)
        return ret;
    if (par->mask) {
        if ((ret = lfv_parse_mask("mask", par->mask, mask, err)) < 0)
            return ret;
        if (par->shape != LFV_SHAPE_RECT || (par->size && (w != mask->w || h != mask->h)))
            return lfv_fail(
                err, EINVAL,
                "mask: a mask has its own size and shape, so leave out the options size and shape");
        return 0;
    }
    if (par->shape != LFV_SHAPE_RECT && !(w & h & 1))
        return lfv_fail(err, EINVAL, "size: %dx%d has an even side; only shape=rect allows that", w,
                        h);
    mask->w = w;
    mask->h = h;
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++)
            mask->set[y][x] = in_shape(par->shape, x - w / 2, y - h / 2, w / 2, h / 2);
    return 0;
}

static int place_anchor(const char *option, int anchor, int size, LFVError *err)
{
    if (anchor >= size)
        return lfv_fail(err, EINVAL, "%s: %d is outside the mask; it must be from 0 to %d", option,
                        anchor, size - 1);
    return anchor < 0 ? size / 2 : anchor;
}

static int shorter(const void *a, const void *b)
{
    return ((const LFVChord *)a)->length - ((const LFVChord *)b)->length;
}

static void find_chords(LFVStructElem *elem, const LFVMask *mask)
{
    int area = 0;

    for (int x = 0; x < mask->w; x++) {
        for (int y = 0; y < mask->h; y++) {
            if (!mask->set[y][x])
                continue;
            if (!y || !mask->set[y - 1][x])
                elem->chords[elem->nb_chords++] = (LFVChord){ x, y, 0 };
            elem->chords[elem->nb_chords - 1].length++;
            area++;
        }
    }
    elem->is_rect = area == mask->w * mask->h;
    qsort(elem->chords, elem->nb_chords, sizeof(*elem->chords), shorter);
}

/* Repeating a rectangle is one larger rectangle, unless the border brings in other pixels. */
static void merge_iterations(LFVMorphPlan *plan)
{
    LFVStructElem *elem = &plan->elem[0];
    int n = plan->iterations, w = (elem->w - 1) * n + 1, h = (elem->h - 1) * n + 1;

    if (!elem->is_rect || plan->border != LFV_BORDER_IGNORE || LFV_MAX(w, h) > LFV_MAX_MASK)
        return;
    *elem = (LFVStructElem){ w, h, elem->anchor_x * n, elem->anchor_y * n, 1, elem->chords, w };
    for (int x = 0; x < w; x++)
        elem->chords[x] = (LFVChord){ x, 0, h };
    plan->iterations = 1;
}

static void reflect(LFVStructElem *out, const LFVStructElem *in, LFVChord *chords)
{
    *out = *in;
    out->anchor_x = in->w - 1 - in->anchor_x;
    out->anchor_y = in->h - 1 - in->anchor_y;
    out->chords = chords;
    for (int i = 0; i < in->nb_chords; i++) {
        LFVChord c = in->chords[i];

        chords[i] = (LFVChord){ in->w - 1 - c.x, in->h - c.y - c.length, c.length };
    }
}

static int plan_morphology(LFVTask *task, const void *arg)
{
    const LFVMorphParams *par = arg;
    LFVMorphPlan *plan = task->plan;
    LFVStructElem *elem = &plan->elem[0];
    LFVMask *mask = lfv_task_alloc(task, 1, sizeof(*mask));
    LFVChord *reflected;
    int most, ret;

    if (!mask)
        return -ENOMEM;
    if ((ret = make_mask(mask, par, &task->error)) < 0)
        return ret;
    if ((elem->anchor_x = place_anchor("anchor_x", par->anchor_x, mask->w, &task->error)) < 0 ||
        (elem->anchor_y = place_anchor("anchor_y", par->anchor_y, mask->h, &task->error)) < 0)
        return -EINVAL;
    elem->w = mask->w;
    elem->h = mask->h;
    most = LFV_MAX(mask->w * LFV_DIV_UP(mask->h, 2), LFV_MAX_MASK);
    elem->chords = lfv_task_alloc(task, most, sizeof(LFVChord));
    reflected = lfv_task_alloc(task, most, sizeof(LFVChord));
    if (task->out_of_memory)
        return -ENOMEM;

    plan->mode = par->mode;
    plan->iterations = par->iterations;
    plan->border = par->border;
    plan->planes = par->planes;
    find_chords(elem, mask);
    merge_iterations(plan);
    reflect(&plan->elem[1], elem, reflected);
    if (plan->mode == LFV_MORPH_GRADIENT)
        plan->nb_spares = 1 + (plan->iterations > 1);
    else
        plan->nb_spares = plan->mode > LFV_MORPH_DILATE || plan->iterations > 1;
    return plan->mode < LFV_MORPH_GRADIENT
               ? 0
               : lfv_subtract_add_child(task, &plan->subtract, 0, par->planes);
}

uint32_t lfv_morph_fill(const LFVTask *task, int component, int dilate)
{
    const LFVMorphPlan *plan = task->plan;
    const uint32_t infinity = 0x7F800000, sign = 0x80000000;

    if (plan->border != LFV_BORDER_IGNORE)
        return lfv_black(&task->in->fmt, component) << task->in->fmt.shift;
    if (lfv_is_float(&task->in->fmt))
        return dilate ? infinity | sign : infinity;
    return dilate ? 0 : (1 << 8 * task->in->fmt.bytes) - 1;
}

/* Runs the passes of one or two opposite operations, alternating so that the last lands in dst. */
static void chain(LFVTask *task, LFVMorphPass *pass, const LFVImage *dst, const LFVImage *spare,
                  const LFVImage *src, int dilate_first, int operations)
{
    int n = ((const LFVMorphPlan *)task->plan)->iterations;

    for (int i = 0; i < n * operations; i++) {
        const LFVImage *to = (n * operations - i) & 1 ? dst : spare;

        pass(task, to, src, dilate_first ^ (i >= n));
        src = to;
    }
}

void lfv_morph_compose(LFVTask *task, const LFVJob *job, const LFVImage *spare, LFVMorphPass *pass)
{
    const LFVMorphPlan *plan = task->plan;
    const LFVImage *src = job->src, *dst = &job->dst[0];

    switch (plan->mode) {
    case LFV_MORPH_ERODE:
    case LFV_MORPH_DILATE:
        chain(task, pass, dst, spare, src, plan->mode == LFV_MORPH_DILATE, 1);
        return;
    case LFV_MORPH_OPEN:
    case LFV_MORPH_CLOSE:
        chain(task, pass, dst, spare, src, plan->mode == LFV_MORPH_CLOSE, 2);
        return;
    case LFV_MORPH_GRADIENT:
        chain(task, pass, dst, spare, src, 1, 1);
        chain(task, pass, spare, spare + 1, src, 0, 1);
        lfv_subtract(plan->subtract, dst, dst, spare);
        return;
    case LFV_MORPH_TOPHAT:
        chain(task, pass, dst, spare, src, 0, 2);
        lfv_subtract(plan->subtract, dst, src, dst);
        return;
    case LFV_MORPH_BLACKHAT:
        chain(task, pass, dst, spare, src, 1, 2);
        lfv_subtract(plan->subtract, dst, dst, src);
    }
}

#define OFFSET(field) offsetof(LFVMorphParams, field)
const LFVOp lfv_op_morphology = {
    .name = "morphology",
    .options =
        LFV_OPTION_TABLE(LFV_MORPH_MODE_OPTION(LFV_OPTION, mode, 0) LFV_MORPH_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVMorphParams),
    .plan_size = sizeof(LFVMorphPlan),
    .takes_float = 1,
    .plan = plan_morphology,
    .prepare = lfv_morph_prepare,
    .run = lfv_morph_run,
};
