/*
 * Dilation and erosion in C, a strip of rows at a time, by chords (see cuda/morphology/chords.cu).
 *
 * Each round combines the strip with itself further down, until a sample is the minimum or maximum
 * of the 2^n below it. Two such samples cover a chord, so the cost follows the mask's width, and
 * the logarithm of its height. A rectangle is separable, and takes like rounds down and then
 * across.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <string.h>

#include "vision/base/border.h"
#include "morphology.h"

#define MIN_STRIP_ROWS 32

/* Rows are processed in blocks of this many bytes. */
#define BLOCK 64

typedef struct Pass {
    const LFVImage *src, *dst;
    int dilate;
} Pass;

/* dst = the minimum or maximum of a, b and c. They may overlap dst if none starts before it. */
// clang-format off
#define DEFINE_MINMAX(name, Type, PICK) \
    LFV_INLINE void name##_block(uint8_t *dst, const uint8_t *a, const uint8_t *b, const uint8_t *c, size_t bytes) \
    { \
        typedef Type __attribute__((may_alias, aligned(1))) Sample; \
        Type best[BLOCK / sizeof(Type)]; \
        \
        for (size_t i = 0; i < bytes / sizeof(Type); i++) { \
            const Type u = ((const Sample *)a)[i], v = ((const Sample *)b)[i], w = ((const Sample *)c)[i]; \
            const Type first = PICK(u, v); \
            \
            best[i] = PICK(first, w); \
        } \
        for (size_t i = 0; i < bytes / sizeof(Type); i++) \
            ((Sample *)dst)[i] = best[i]; \
    } \
    LFV_ROW_FUNCTION(void, name, (uint8_t *dst, const uint8_t *a, const uint8_t *b, const uint8_t *c, size_t bytes), \
                     (dst, a, b, c, bytes)) \
    { \
        size_t at = 0; \
        \
        for (; at + BLOCK <= bytes; at += BLOCK) \
            name##_block(dst + at, a + at, b + at, c + at, BLOCK); \
        name##_block(dst + at, a + at, b + at, c + at, bytes % BLOCK); \
    }
// clang-format on

DEFINE_MINMAX(min_8, uint8_t, LFV_MIN)
DEFINE_MINMAX(max_8, uint8_t, LFV_MAX)
DEFINE_MINMAX(min_16, uint16_t, LFV_MIN)
DEFINE_MINMAX(max_16, uint16_t, LFV_MAX)
DEFINE_MINMAX(min_float, float, LFV_MIN)
DEFINE_MINMAX(max_float, float, LFV_MAX)

typedef struct Strip {
    void (*minmax)(uint8_t *dst, const uint8_t *a, const uint8_t *b, const uint8_t *c,
                   size_t bytes);
    const Pass *pass;
    int plane;
    const LFVStructElem *elem;
    uint8_t fill[16]; ///< one pixel of constant border
    uint8_t *in;      ///< the rows with their border
    uint8_t *out;
    size_t pitch;
    int rows; ///< of output
    LFVExtent e;
} Strip;

static size_t strip_pitch(const LFVExtent *e, const LFVStructElem *elem)
{
    return LFV_ALIGN((size_t)(e->w + elem->w - 1) * e->pixel, BLOCK);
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

/* Returns row y with its vertical border: the picture's own if that will do, and else in buffer. */
static const uint8_t *read_row(const LFVTask *task, const Strip *s, uint8_t *buffer, int y)
{
    const LFVFormat *fmt = &task->in->fmt;

    y = lfv_border_index(y, s->e.h, ((const LFVMorphPlan *)task->plan)->border);
    if (y >= 0 && lfv_holds_plain_levels(fmt))
        return lfv_row(s->pass->src, s->plane, y);
    if (y >= 0)
        transfer_row(fmt, buffer, lfv_row(s->pass->src, s->plane, y), s->e.bytes, 1);
    else
        lfv_repeat_pixel(buffer, s->fill, s->e.pixel, s->e.w);
    if (lfv_is_float(fmt))
        replace_nan(buffer, s->e.bytes, s->pass->dilate);
    return buffer;
}

/* Gives a row its horizontal border. line is where that starts. */
static void extend_line(const LFVTask *task, const Strip *s, uint8_t *line)
{
    lfv_extend_row(line + s->elem->anchor_x * s->e.pixel, s->e.w, s->e.pixel, s->elem->anchor_x,
                   s->elem->w - 1 - s->elem->anchor_x, ((const LFVMorphPlan *)task->plan)->border,
                   s->fill);
}

/* levels may be the output's row already. */
static void write_row(const LFVTask *task, const Strip *s, const uint8_t *levels, int y)
{
    const LFVFormat *fmt = &task->in->fmt;
    uint8_t *dst = lfv_row(s->pass->dst, s->plane, y);

    if (levels != dst)
        transfer_row(fmt, dst, levels, s->e.bytes, 0);
    lfv_copy_other_channels(fmt, s->plane,
                            lfv_channels(fmt, s->plane, ((const LFVMorphPlan *)task->plan)->planes),
                            dst, lfv_row(s->pass->src, s->plane, y), s->e.w);
}

static void filter_by_chords(const LFVTask *task, const Strip *s, int y)
{
    for (int i = 0; i < s->rows + s->elem->h - 1; i++) {
        uint8_t *line = s->in + i * s->pitch, *row = line + s->elem->anchor_x * s->e.pixel;

        memmove(row, read_row(task, s, row, y + i - s->elem->anchor_y), s->e.bytes);
        extend_line(task, s, line);
    }
    cover_chords(s);
    for (int i = 0; i < s->rows; i++)
        write_row(task, s, s->out + i * s->pitch, y + i);
}

/* A round widens the reach of every sample by up to three times. Returns how much it adds. */
static int next_round(int reach, int length)
{
    return LFV_MIN(2 * reach, length - reach);
}

/* From the line at s->out, with its border, to row y of the output. */
static void filter_across(const LFVTask *task, const Strip *s, int y)
{
    const int w = s->elem->w, pixel = s->e.pixel;
    uint8_t *line = s->out, *dst = lfv_holds_plain_levels(&task->in->fmt)
                                       ? lfv_row(s->pass->dst, s->plane, y)
                                       : line;
    int reach = 1, more;

    for (; reach + (more = next_round(reach, w)) < w; reach += more)
        s->minmax(line, line, line + more / 2 * pixel, line + more * pixel, s->pitch);
    s->minmax(dst, line, line + more / 2 * pixel, line + more * pixel, s->e.bytes);
    write_row(task, s, dst, y);
}

/* The first round down reads the picture itself, and the last goes on across while it is in cache.
 */
static void filter_rectangle(const LFVTask *task, const Strip *s, int y)
{
    const LFVStructElem *elem = s->elem;
    const uint8_t *rows[3 * LFV_MAX_MASK] = { NULL };
    int reach = 1, more;

    for (int i = 0; i < s->rows + elem->h - 1; i++)
        rows[i] = read_row(task, s, s->in + i * s->pitch, y + i - elem->anchor_y);
    for (; reach + (more = next_round(reach, elem->h)) < elem->h; reach += more) {
        for (int i = 0; i < s->rows + elem->h - reach - more; i++) {
            s->minmax(s->in + i * s->pitch, rows[i], rows[i + more / 2], rows[i + more],
                      s->e.bytes);
            rows[i] = s->in + i * s->pitch;
        }
    }
    for (int i = 0; i < s->rows; i++) {
        s->minmax(s->out + elem->anchor_x * s->e.pixel, rows[i], rows[i + more / 2], rows[i + more],
                  s->e.bytes);
        extend_line(task, s, s->out);
        filter_across(task, s, y + i);
    }
}

static void filter_plane(const LFVTask *task, const Pass *pass, int p, int index, int count)
{
    const LFVMorphPlan *plan = task->plan;
    const LFVFormat *fmt = &task->in->fmt, words = { .type = fmt->type, .bytes = fmt->bytes };
    Strip s = {
        .pass = pass, .plane = p, .elem = &plan->elem[pass->dilate], .e = lfv_task_extent(task, p)
    };
    const int end = lfv_slice_start(s.e.h, index + 1, count);
    uint32_t outside[4];

    if (fmt->type == LFV_U8)
        s.minmax = pass->dilate ? max_8 : min_8;
    else if (fmt->type == LFV_U16)
        s.minmax = pass->dilate ? max_16 : min_16;
    else
        s.minmax = pass->dilate ? max_float : min_float;
    for (int c = 0; c < fmt->plane[p].channels; c++)
        outside[c] = lfv_morph_fill(task, fmt->plane[p].component[c], pass->dilate);
    lfv_write_levels(&words, s.fill, outside, fmt->plane[p].channels);
    s.pitch = strip_pitch(&s.e, s.elem);
    s.in = plan->strips + index * plan->strip_size;
    s.out = s.in + (plan->strip_rows + s.elem->h) * s.pitch;

    for (int y = lfv_slice_start(s.e.h, index, count); y < end; y += s.rows) {
        s.rows = LFV_MIN(plan->strip_rows, end - y);
        (s.elem->is_rect ? filter_rectangle : filter_by_chords)(task, &s, y);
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
    plan->strip_size = (2 * plan->strip_rows + elem->h + 1) * pitch;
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
