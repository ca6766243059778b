/*
 * Dilation and erosion in C, a strip of rows at a time, by chords (see cuda/morphology/chords.cu).
 *
 * Each round combines the strip with itself further down, until a sample is the minimum or maximum
 * of the 2^n below it. Two such samples cover a chord, so the cost follows the mask's width, and
 * the logarithm of its height. A rectangle is separable, and takes the same rounds sideways.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <string.h>

#include "vision/base/border.h"
#include "morphology.h"

#define MIN_STRIP_ROWS 32

/* Rows are processed in whole blocks of this many bytes, and padded for it. */
#define BLOCK 64

typedef struct Pass {
    const LFVImage *src, *dst;
    int dilate;
} Pass;

/* dst = the minimum or maximum of a, b and c. They may overlap dst if none of them starts before
 * it. */
#define DEFINE_MINMAX(name, Type, PICK)                                                      \
    LFV_ROW_FUNCTION(                                                                        \
        void, name,                                                                          \
        (uint8_t * dst, const uint8_t *a, const uint8_t *b, const uint8_t *c, size_t bytes), \
        (dst, a, b, c, bytes))                                                               \
    {                                                                                        \
        typedef Type __attribute__((may_alias)) Sample;                                      \
                                                                                             \
        for (size_t at = 0; at < bytes; at += BLOCK) {                                       \
            const Sample *x = (const Sample *)(a + at), *y = (const Sample *)(b + at);       \
            const Sample *z = (const Sample *)(c + at);                                      \
            Type best[BLOCK / sizeof(Type)];                                                 \
                                                                                             \
            for (size_t i = 0; i < BLOCK / sizeof(Type); i++) {                              \
                Type u = x[i], v = y[i], w = z[i];                                           \
                                                                                             \
                u = PICK(u, v);                                                              \
                best[i] = PICK(u, w);                                                        \
            }                                                                                \
            for (size_t i = 0; i < BLOCK / sizeof(Type); i++)                                \
                ((Sample *)(dst + at))[i] = best[i];                                         \
        }                                                                                    \
    }

DEFINE_MINMAX(min_8, uint8_t, LFV_MIN)
DEFINE_MINMAX(max_8, uint8_t, LFV_MAX)
DEFINE_MINMAX(min_16, uint16_t, LFV_MIN)
DEFINE_MINMAX(max_16, uint16_t, LFV_MAX)
DEFINE_MINMAX(min_float, float, LFV_MIN)
DEFINE_MINMAX(max_float, float, LFV_MAX)

typedef struct Strip {
    void (*minmax)(uint8_t *dst, const uint8_t *a, const uint8_t *b, const uint8_t *c,
                   size_t bytes);
    const LFVStructElem *elem;
    uint8_t *in;  ///< the rows with their border
    uint8_t *out; ///< may be in
    size_t pitch;
    int rows; ///< of output
    LFVExtent e;
} Strip;

static size_t strip_pitch(const LFVExtent *e, const LFVStructElem *elem)
{
    return LFV_ALIGN((size_t)(e->w + elem->w - 1) * e->pixel, BLOCK);
}

/* Widens every sample's reach to length steps, by up to three times a round. */
static void extend_reach(const Strip *s, int rows, size_t step, int length, int downwards)
{
    for (int reach = 1; reach < length;) {
        int more = LFV_MIN(2 * reach, length - reach);

        reach += more;
        s->minmax(s->in, s->in, s->in + more / 2 * step, s->in + more * step,
                  (rows - (downwards ? reach - 1 : 0)) * s->pitch);
    }
}

static void cover_chords(const Strip *s)
{
    const LFVStructElem *elem = s->elem;
    int reach = 1;

    for (int first = 0, end; first < elem->nb_chords; first = end) {
        int wanted = 1 << lfv_chord_level(elem->chords[first].length);

        for (; reach < wanted; reach *= 2)
            s->minmax(s->in, s->in, s->in, s->in + reach * s->pitch,
                      (s->rows + elem->h - 2 * reach) * s->pitch);
        for (end = first; end < elem->nb_chords && elem->chords[end].length < 2 * reach;)
            end++;
        for (int y = 0; y < s->rows; y++) {
            uint8_t *out = s->out + y * s->pitch;

            for (int i = first; i < end; i++) {
                LFVChord c = elem->chords[i];
                const uint8_t *head = s->in + (y + c.y) * s->pitch + c.x * s->e.pixel;

                s->minmax(out, i ? out : head, head, head + (c.length - reach) * s->pitch,
                          s->e.bytes);
            }
        }
    }
}

/* Copies a row to or from the host's byte order, without the bits that hold no level. */
static void transfer_row(const LFVFormat *fmt, uint8_t *restrict dst, const uint8_t *restrict src,
                         int bytes, int swap_first)
{
    uint16_t valid = lfv_max_value(fmt) << fmt->shift;
    int swapped = fmt->swapped;

    if (fmt->type != LFV_U16) {
        memcpy(dst, src, bytes);
        return;
    }
    for (int i = 0; i < bytes; i += 2) {
        uint16_t word;

        memcpy(&word, src + i, 2);
        word = swap_first ? word : LFV_MIN(word, valid) & valid;
        word = swapped ? __builtin_bswap16(word) : word;
        memcpy(dst + i, &word, 2);
    }
}

/* NaN becomes the value that never wins, so that the order of the comparisons cannot show. */
static void replace_nan(uint8_t *row, int bytes, int dilate)
{
    for (int i = 0; i < bytes; i += sizeof(float)) {
        float level;

        memcpy(&level, row + i, sizeof(level));
        level = !isnan(level) ? level : dilate ? -INFINITY : INFINITY;
        memcpy(row + i, &level, sizeof(level));
    }
}

static void load_strip(const LFVTask *task, const Pass *pass, int p, const Strip *s, int y0)
{
    const LFVFormat *fmt = &task->in->fmt;
    const LFVStructElem *elem = s->elem;
    int border = ((const LFVMorphPlan *)task->plan)->border;
    LFVFormat words = { .type = fmt->type, .bytes = fmt->bytes };
    uint32_t outside[4];
    uint8_t fill[16];

    for (int c = 0; c < fmt->plane[p].channels; c++)
        outside[c] = lfv_morph_fill(task, fmt->plane[p].component[c], pass->dilate);
    lfv_write_levels(&words, fill, outside, fmt->plane[p].channels);
    for (int i = 0; i < s->rows + elem->h - 1; i++) {
        int y = lfv_border_index(y0 + i - elem->anchor_y, s->e.h, border);
        uint8_t *row = s->in + i * s->pitch + elem->anchor_x * s->e.pixel;

        if (y >= 0)
            transfer_row(fmt, row, lfv_row(pass->src, p, y), s->e.bytes, 1);
        else
            lfv_repeat_pixel(row, fill, s->e.pixel, s->e.w);
        if (lfv_is_float(fmt))
            replace_nan(row, s->e.bytes, pass->dilate);
        lfv_extend_row(row, s->e.w, s->e.pixel, elem->anchor_x, elem->w - 1 - elem->anchor_x,
                       border, fill);
    }
}

static void filter_plane(const LFVTask *task, const Pass *pass, int p, int index, int count)
{
    const LFVMorphPlan *plan = task->plan;
    const LFVFormat *fmt = &task->in->fmt;
    const LFVStructElem *elem = &plan->elem[pass->dilate];
    Strip s = { .elem = elem, .e = lfv_task_extent(task, p) };
    int end = lfv_slice_start(s.e.h, index + 1, count);

    if (fmt->type == LFV_U8)
        s.minmax = pass->dilate ? max_8 : min_8;
    else if (fmt->type == LFV_U16)
        s.minmax = pass->dilate ? max_16 : min_16;
    else
        s.minmax = pass->dilate ? max_float : min_float;
    s.pitch = strip_pitch(&s.e, elem);
    s.in = plan->strips + index * plan->strip_size;
    s.out = elem->is_rect ? s.in : s.in + (plan->strip_rows + elem->h) * s.pitch;

    for (int y = lfv_slice_start(s.e.h, index, count); y < end; y += s.rows) {
        s.rows = LFV_MIN(plan->strip_rows, end - y);
        load_strip(task, pass, p, &s, y);
        if (elem->is_rect) {
            extend_reach(&s, s.rows + elem->h - 1, s.pitch, elem->h, 1);
            extend_reach(&s, s.rows, s.e.pixel, elem->w, 0);
        } else {
            cover_chords(&s);
        }
        for (int i = 0; i < s.rows; i++) {
            uint8_t *dst = lfv_row(pass->dst, p, y + i);

            transfer_row(fmt, dst, s.out + i * s.pitch, s.e.bytes, 0);
            lfv_copy_other_channels(fmt, p, lfv_channels(fmt, p, plan->planes), dst,
                                    lfv_row(pass->src, p, y + i), s.e.w);
        }
    }
}

static void filter_slice(LFVTask *task, const void *arg, int index, int count)
{
    const LFVMorphPlan *plan = task->plan;

    for (int p = 0; p < task->in->fmt.nb_planes; p++)
        if (lfv_channels(&task->in->fmt, p, plan->planes))
            filter_plane(task, arg, p, index, count);
}

static void run_pass(LFVTask *task, const LFVImage *dst, const LFVImage *src, int dilate)
{
    Pass pass = { src, dst, dilate };

    lfv_task_slices(task, filter_slice, &pass);
}

int lfv_morph_prepare(LFVTask *task)
{
    LFVMorphPlan *plan = task->plan;
    const LFVStructElem *elem = &plan->elem[0];
    int slice_rows = LFV_DIV_UP(task->in->h, task->threads.count);
    size_t pitch = 0;

    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        LFVExtent e = lfv_task_extent(task, p);

        pitch = LFV_MAX(pitch, strip_pitch(&e, elem));
    }
    plan->strip_rows = LFV_MIN(LFV_MAX(MIN_STRIP_ROWS, 2 * elem->h), slice_rows);
    plan->strip_size = (2 * plan->strip_rows + elem->h) * pitch;
    plan->strips = lfv_task_alloc(task, task->threads.count, plan->strip_size);
    for (int i = 0; i < plan->nb_spares; i++)
        lfv_task_alloc_image(task, &plan->spare[i], task->in);
    return 0;
}

void lfv_morph_run(LFVTask *task, const LFVJob *job)
{
    const LFVMorphPlan *plan = task->plan;

    lfv_morph_compose(task, job, plan->spare, run_pass);
    lfv_copy_other_planes(&task->in->fmt, job->dst, job->src, plan->planes);
}
