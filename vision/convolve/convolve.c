/*
 * Separable convolution in C: first along the rows, and then along the columns.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <assert.h>

#include "vision/base/border.h"
#include "convolve.h"

/* Samples whose sums stay in registers. Buffers are padded to a multiple of it. */
#define BLOCK 32

_Static_assert(LFV_WORD_BLOCK == 2 * BLOCK, "a block of words fits in the same padding");

/* The column pass works in bands of this many bytes of mid, so that they stay in cache. */
#define BAND_BYTES (256 << 10)

#define RING_ROWS 64

typedef struct Pass {
    const LFVImage *src, *dst;
    const LFVSeparableTaps *taps;
    int plane;
    const LFVWordTaps *word_taps; ///< NULL unless the loops of words.h are used
} Pass;

typedef float __attribute__((may_alias)) AliasedFloat;

/*
 * Defines a function in which tap k multiplies in[k] + start. With paired, the two values under
 * equal taps are added first, for which they have room.
 */
#define DEFINE_FIR(name, Value, Tap, Sum, paired, first, last)                                  \
    LFV_INLINE void name##_as(int count, int pairs, Value *restrict out, const void *const *in, \
                              int start, int n, LFVTaps taps)                                   \
    {                                                                                           \
        const Tap *tap = taps.tap;                                                              \
                                                                                                \
        for (int x = 0; x < n; x += BLOCK) {                                                    \
            Sum sum[BLOCK];                                                                     \
                                                                                                \
            for (int i = 0; i < BLOCK; i++)                                                     \
                sum[i] = (Sum)(first);                                                          \
            for (int k = 0; k < pairs; k++) {                                                   \
                const Value *a = (const Value *)in[k] + start + x;                              \
                const Value *b = (const Value *)in[count - 1 - k] + start + x;                  \
                                                                                                \
                for (int i = 0; i < BLOCK; i++)                                                 \
                    sum[i] += (Sum)tap[k] * (Value)(a[i] + b[i]);                               \
            }                                                                                   \
            for (int k = pairs; k < count - pairs; k++) {                                       \
                const Value *a = (const Value *)in[k] + start + x;                              \
                                                                                                \
                for (int i = 0; i < BLOCK; i++)                                                 \
                    sum[i] += (Sum)tap[k] * a[i];                                               \
            }                                                                                   \
            for (int i = 0; i < BLOCK; i++)                                                     \
                out[x + i] = (Value)(last);                                                     \
        }                                                                                       \
    }                                                                                           \
                                                                                                \
    LFV_ROW_FUNCTION(                                                                           \
        void, name,                                                                             \
        (void *restrict out, const void *const *in, int start, int n, const LFVTaps *taps),     \
        (out, in, start, n, taps))                                                              \
    {                                                                                           \
        const int pairs = (paired) && taps->symmetric ? taps->count / 2 : 0;                    \
                                                                                                \
        if (taps->count == 3 && pairs)                                                          \
            name##_as(3, 1, out, in, start, n, *taps);                                          \
        else if (taps->count == 3)                                                              \
            name##_as(3, 0, out, in, start, n, *taps);                                          \
        else                                                                                    \
            name##_as(taps->count, pairs, out, in, start, n, *taps);                            \
    }

DEFINE_FIR(fir_16, uint32_t, uint32_t, uint32_t, 1, taps.round, sum[i] >> taps.shift)
DEFINE_FIR(fir_24, uint32_t, uint32_t, uint64_t, 1, taps.round, sum[i] >> taps.shift)
DEFINE_FIR(fir_32, int32_t, int32_t, int64_t, 0, taps.round, sum[i] >> taps.shift)
/* Unsigned, as the stale values that pad the last block may overflow. */
DEFINE_FIR(fir_small, uint32_t, uint32_t, uint32_t, 1, taps.round, (int32_t)sum[i] >> taps.shift)
DEFINE_FIR(fir_tiny, int16_t, int32_t, int16_t, 1, taps.round, sum[i] >> taps.shift)
DEFINE_FIR(fir_float, AliasedFloat, float, float, 0, taps.bias, sum[i])
DEFINE_FIR(fir_double, AliasedFloat, double, double, 0, taps.bias, sum[i])

static void fir_words(uint16_t *out, const void *const *in, int start, int n,
                      const LFVWordTaps *taps)
{
    const int done = LFV_WITH_VECTORS(lfv_fir_words, out, in, start, n, taps);

    assert(done == n);
}

static void fir(const Pass *pass, int is_column, void *out, const void *const *in, int start, int n)
{
    const LFVTaps *taps = is_column ? &pass->taps->column : &pass->taps->row;
    const int precision = pass->taps->precision;

    if (pass->word_taps)
        fir_words(out, in, start, n, &pass->word_taps[is_column]);
    else if (pass->taps->sums_fit_words)
        fir_tiny(out, in, start, n, taps);
    else if (precision == LFV_PRECISION_16)
        fir_16(out, in, start, n, taps);
    else if (precision == LFV_PRECISION_SMALL)
        fir_small(out, in, start, n, taps);
    else if (precision == LFV_PRECISION_FLOAT)
        fir_float(out, in, start, n, taps);
    else if (precision == LFV_PRECISION_DOUBLE)
        fir_double(out, in, start, n, taps);
    else if (precision == LFV_PRECISION_32)
        fir_32(out, in, start, n, taps);
    else
        fir_24(out, in, start, n, taps);
}

/* Whether levels and mid have 16 bits rather than 32. */
static int works_in_words(const Pass *pass)
{
    return pass->word_taps || pass->taps->sums_fit_words;
}

/* Compilers vectorise this form better than LFV_CLIP(). */
LFV_ROW_FUNCTION(void, clip_to_bytes,
                 (uint8_t *restrict bytes, const int16_t *restrict words, int n), (bytes, words, n))
{
    for (int i = 0; i < n; i++) {
        const int16_t positive = (int16_t)(words[i] & ~(words[i] >> 15));

        bytes[i] = (uint8_t)LFV_MIN(positive, 255);
    }
}

/* The row pass of row y, or of a row of constant border if y is negative. */
static void filter_row(const LFVTask *task, const Pass *pass, int slice, uint32_t *out, int y)
{
    const LFVConvolvePlan *plan = task->plan;
    const LFVLayout *layout = &task->in->fmt.plane[pass->plane];
    const LFVTaps *taps = &pass->taps->row;
    LFVExtent e = lfv_task_extent(task, pass->plane);
    const int pixel = layout->channels * (works_in_words(pass) ? 2 : 4);
    uint8_t *line = (uint8_t *)(plan->lines + slice * plan->line_size);
    uint8_t *row = line + taps->anchor * pixel;
    union {
        uint32_t levels[4];
        uint16_t words[4];
    } black;
    const void *in[LFV_MAX_TAPS];

    for (int c = 0; c < layout->channels; c++) {
        if (works_in_words(pass))
            black.words[c] = lfv_black(&task->in->fmt, layout->component[c]);
        else
            black.levels[c] = lfv_black(&task->in->fmt, layout->component[c]);
    }
    for (int k = 0; k < taps->count; k++)
        in[k] = line + k * pixel;
    if (y < 0)
        lfv_repeat_pixel(row, &black, pixel, e.w);
    else if (works_in_words(pass))
        lfv_widen_samples(1, (uint16_t *)row, lfv_row(pass->src, pass->plane, y), e.samples);
    else
        lfv_read_levels(&task->in->fmt, (uint32_t *)row, lfv_row(pass->src, pass->plane, y),
                        e.samples);
    lfv_extend_row(row, e.w, pixel, taps->anchor, taps->count - 1 - taps->anchor, plan->border,
                   &black);
    fir(pass, 0, out, in, 0, e.samples);
}

/* The column pass of n samples of row y, from sample x on; both are whole pixels. */
static void finish_row(const LFVTask *task, const Pass *pass, int slice, const void *const *in,
                       int x, int y, int n)
{
    const LFVConvolvePlan *plan = task->plan;
    const LFVFormat *fmt = &task->in->fmt;
    uint32_t *line = plan->lines + slice * plan->line_size;
    uint8_t *dst = lfv_row(pass->dst, pass->plane, y) + x * fmt->bytes;

    fir(pass, 1, line, in, x, n);
    if (works_in_words(pass))
        clip_to_bytes(dst, (const int16_t *)line, n);
    else
        lfv_write_clipped_levels(fmt, dst, line, n);
    lfv_copy_other_channels(fmt, pass->plane, lfv_channels(fmt, pass->plane, plan->planes), dst,
                            lfv_row(pass->src, pass->plane, y) + x * fmt->bytes,
                            n / fmt->plane[pass->plane].channels);
}

/* For few taps: each slice keeps only the rows under it, which then stay in cache. */
static void filter_in_ring(const LFVTask *task, const Pass *pass, int index, int count)
{
    const LFVConvolvePlan *plan = task->plan;
    const LFVTaps *taps = &pass->taps->column;
    LFVExtent e = lfv_task_extent(task, pass->plane);
    int first = lfv_slice_start(e.h, index, count),
        rows = lfv_slice_start(e.h, index + 1, count) - first;
    uint32_t *ring = plan->mid + (size_t)index * (task->in->h / count) * plan->mid_pitch;
    const void *in[RING_ROWS];

    for (int i = 0; i < rows + taps->count - 1; i++) {
        filter_row(task, pass, index, ring + i % taps->count * plan->mid_pitch,
                   lfv_border_index(first + i - taps->anchor, e.h, plan->border));
        if (i < taps->count - 1)
            continue;
        for (int k = 0; k < taps->count; k++)
            in[k] = ring + (i + 1 + k) % taps->count * plan->mid_pitch;
        finish_row(task, pass, index, in, 0, first + i + 1 - taps->count, e.samples);
    }
}

/* The planes go together, as waking the threads costs as much as filtering a small one. */
static void filter_in_rings(LFVTask *task, const void *arg, int index, int count)
{
    for (const Pass *pass = arg; pass->taps; pass++)
        filter_in_ring(task, pass, index, count);
}

static void filter_rows(LFVTask *task, const void *arg, int index, int count)
{
    const LFVConvolvePlan *plan = task->plan;
    int h = lfv_task_extent(task, ((const Pass *)arg)->plane).h,
        rows = h + (plan->border == LFV_BORDER_ZERO);

    for (int y = lfv_slice_start(rows, index, count); y < lfv_slice_start(rows, index + 1, count);
         y++)
        filter_row(task, arg, index, plan->mid + y * plan->mid_pitch, y < h ? y : -1);
}

static void filter_columns(LFVTask *task, const void *arg, int index, int count)
{
    const Pass *pass = arg;
    const LFVConvolvePlan *plan = task->plan;
    const LFVTaps *taps = &pass->taps->column;
    LFVExtent e = lfv_task_extent(task, pass->plane);
    int first = lfv_slice_start(e.h, index, count), end = lfv_slice_start(e.h, index + 1, count);
    int band =
        LFV_ALIGN(BAND_BYTES / 4 / taps->count, BLOCK * task->in->fmt.plane[pass->plane].channels);
    const void *in[LFV_MAX_TAPS];

    for (int x = 0; x < e.samples; x += band) {
        for (int y = first; y < end; y++) {
            for (int k = 0; k < taps->count; k++) {
                int from = lfv_border_index(y + k - taps->anchor, e.h, plan->border);

                in[k] = plan->mid + (from < 0 ? e.h : from) * plan->mid_pitch;
            }
            finish_row(task, pass, index, in, x, y, LFV_MIN(band, e.samples - x));
        }
    }
}

static void filter_picture(LFVTask *task, const LFVImage *dst, const LFVImage *src, int scale)
{
    const LFVConvolvePlan *plan = task->plan;
    const LFVSeparableTaps *taps = plan->taps[scale];
    Pass in_rings[LFV_MAX_PLANES + 1] = { 0 }, *next = in_rings;

    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        const LFVWordTaps *words = plan->word_taps[scale][p];
        const Pass pass = { src, dst, &taps[p], p,
                            words->pairs && lfv_isa() >= LFV_ISA_AVX2 ? words : NULL };
        const int count = taps[p].column.count;

        if (!lfv_channels(&task->in->fmt, p, plan->planes)) {
            lfv_copy_plane(&task->in->fmt, p, dst, src);
        } else if (count <= RING_ROWS &&
                   count * task->threads.count <= lfv_task_extent(task, p).h) {
            /* Rings repeat the rows between slices, and must fit in mid. */
            *next++ = pass;
        } else {
            lfv_task_slices(task, filter_rows, &pass);
            lfv_task_slices(task, filter_columns, &pass);
        }
    }
    if (next != in_rings)
        lfv_task_slices(task, filter_in_rings, in_rings);
}

int lfv_convolve_prepare(LFVTask *task)
{
    LFVConvolvePlan *plan = task->plan;
    int samples = 0;

    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        samples = LFV_MAX(samples, lfv_task_extent(task, p).samples);
        for (int s = 0; s < plan->nb_scales; s++)
            lfv_word_taps_prepare(task, plan->word_taps[s][p], &plan->taps[s][p]);
    }
    /* An odd number of cache lines, so that a column spreads over all cache sets. */
    plan->mid_pitch = LFV_ALIGN(samples, BLOCK) + 16;
    plan->line_size = plan->mid_pitch + 4 * LFV_ALIGN(LFV_MAX_TAPS, 16);
    plan->mid = lfv_task_alloc(task, plan->mid_pitch * (task->in->h + 1), sizeof(*plan->mid));
    plan->lines = lfv_task_alloc(task, plan->line_size * task->threads.count, sizeof(*plan->lines));
    if (plan->dog)
        lfv_task_alloc_image(task, &plan->coarsest, task->in);
    return 0;
}

void lfv_convolve_run(LFVTask *task, const LFVJob *job)
{
    const LFVConvolvePlan *plan = task->plan;

    for (int s = 0; s < plan->nb_scales; s++) {
        const LFVImage *dst = s < task->nb_outputs ? &job->dst[s] : &plan->coarsest;

        filter_picture(task, dst, job->src, s);
        if (plan->dog && s > 0)
            lfv_dog_step(plan, &job->dst[s - 1], dst, s - 1);
    }
}
