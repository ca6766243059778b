/*
 * The scores of templates in a picture, in C. The norms of the picture come from sums that slide
 * down and across. The sums of products come from fourier.c, or else are taken directly: what lies
 * under a few columns of places is copied into a strip. The template is filled with zeros to the
 * strip's width, so that each sum is over one long row.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <assert.h>
#include <string.h>

#include "correlate.h"
#include "fourier.h"

/* So many products of a signed 16-bit level and a byte fit in 32 bits; and so many of two bytes. */
#define DEEP_RUN    256
#define SHALLOW_RUN 32768

#define AT_ONCE     4  /* places */
#define LENGTH_UNIT 32 /* levels, which fill a register of any size */

typedef struct Work {
    const LFVCorrelator *correlator;
    const LFVGrayPlane *templates, *picture;
} Work;

/* The columns of places that share a strip. More would spare copies, but add products with zeros.
 */
static int strip_columns(const LFVCorrelation *c)
{
    return LFV_MIN(c->places_w, LFV_MAX(c->w / 8, 8));
}

static int strip_width(const LFVCorrelation *c)
{
    return c->w + strip_columns(c) - 1;
}

/* Of the template as one long row. */
static int row_length(const LFVCorrelation *c)
{
    return LFV_ALIGN((c->h - 1) * strip_width(c) + c->w, LENGTH_UNIT);
}

static size_t norms_scratch(const LFVCorrelation *c)
{
    const size_t columns = lfv_correlation_span_w(c) + c->w;

    return columns * (sizeof(uint64_t) + sizeof(uint32_t) + 2 * sizeof(uint16_t));
}

static void prepare(LFVTask *task, LFVCorrelator *s, const LFVCorrelation *c, size_t scratch)
{
    assert(c->w <= LFV_MAX_TEMPLATE && c->h <= LFV_MAX_TEMPLATE);
    s->shape = *c;
    s->scores = lfv_task_alloc(task, (size_t)c->across * c->down * lfv_correlation_places(c),
                               sizeof(float));
    s->norms = lfv_task_alloc(task, (size_t)lfv_correlation_span_w(c) * lfv_correlation_span_h(c),
                              sizeof(LFVNorm));
    s->scratch_size = LFV_ALIGN(LFV_MAX(scratch, norms_scratch(c)), 64);
    s->scratch = lfv_task_alloc(task, task->threads.count, s->scratch_size);
}

void lfv_correlator_prepare(LFVTask *task, LFVCorrelator *s, const LFVCorrelation *c)
{
    prepare(task, s, c, sizeof(int16_t) * (3 * row_length(c) + c->places_h * strip_width(c)));
}

void lfv_correlator_prepare_fixed(LFVTask *task, LFVCorrelator *s, const LFVCorrelation *c,
                                  const LFVGrayPlane *fixed)
{
    assert(c->across == 1 && c->down == 1 && fixed->w == c->w && fixed->h == c->h);
    s->fourier = lfv_fourier_plan(task, c, fixed);
    prepare(task, s, c, s->fourier ? lfv_fourier_scratch(s->fourier) : 0);
}

LFV_ROW_FUNCTION(void, slide_down,
                 (uint32_t *restrict sums, uint64_t *restrict squares, const uint16_t *entering,
                  const uint16_t *leaving, int n),
                 (sums, squares, entering, leaving, n))
{
    for (int x = 0; x < n; x++) {
        sums[x] += entering[x] - leaving[x];
        squares[x] +=
            (uint64_t)((uint32_t)entering[x] * entering[x]) - (uint32_t)leaving[x] * leaving[x];
    }
}

LFV_ROW_FUNCTION(void, slide_across,
                 (LFVNorm *restrict norms, const uint32_t *sums, const uint64_t *squares, int w,
                  int pixels, int n),
                 (norms, sums, squares, w, pixels, n))
{
    uint64_t square = 0;
    uint32_t sum = 0;

    for (int x = 0; x < w - 1; x++) {
        sum += sums[x];
        square += squares[x];
    }
    for (int x = 0; x < n; x++) {
        sum += sums[x + w - 1];
        square += squares[x + w - 1];
        norms[x] = lfv_norm(pixels, sum, square);
        sum -= sums[x];
        square -= squares[x];
    }
}

static void find_norms(LFVTask *task, const void *arg, int index, int count)
{
    const Work *work = arg;
    const LFVCorrelator *s = work->correlator;
    const LFVCorrelation *c = &s->shape;
    const int span = lfv_correlation_span_w(c), columns = span + c->w - 1;
    const int first = lfv_slice_start(lfv_correlation_span_h(c), index, count);
    const int end = lfv_slice_start(lfv_correlation_span_h(c), index + 1, count);
    uint64_t *squares = (uint64_t *)(s->scratch + index * s->scratch_size);
    uint32_t *sums = (uint32_t *)(squares + columns);
    uint16_t *entering = (uint16_t *)(sums + columns), *leaving = entering + columns;

    for (int x = 0; x < columns; x++)
        squares[x] = sums[x] = leaving[x] = 0;
    for (int y = first - (c->h - 1); first < end && y < end; y++) {
        lfv_plane_copy_row(entering, work->picture, c->x, c->y + y + c->h - 1, columns);
        if (y > first)
            lfv_plane_copy_row(leaving, work->picture, c->x, c->y + y - 1, columns);
        slide_down(sums, squares, entering, leaving, columns);
        if (y >= first)
            slide_across(s->norms + (size_t)y * span, sums, squares, c->w, c->w * c->h, span);
    }
}

/* One template, and the strip of the picture that lies under some columns of its places. */
typedef struct Window {
    int16_t
        *bytes[2];  ///< of the template: the low ones, and the high ones, with zeros between rows
    int16_t *strip; ///< less the offset
    int offset;     ///< brings the picture's levels into the range of int16_t
    LFVNorm norm;
} Window;

LFV_ROW_FUNCTION(void, load_template, (Window * window, const Work *work, int i, int j),
                 (window, work, i, j))
{
    const LFVCorrelation c = work->correlator->shape;
    const int pitch = strip_width(&c), length = row_length(&c);
    int16_t *restrict low = window->bytes[0], *restrict high = window->bytes[1];
    uint64_t squares = 0;
    uint32_t sum = 0;

    memset(low, 0, length * sizeof(*low));
    for (int y = 0; y < c.h; y++)
        memcpy(low + y * pitch,
               lfv_plane_row(work->templates, c.template_y + j * c.template_step + y) +
                   c.template_x + i * c.template_step,
               c.w * sizeof(*low));
    for (int k = 0; k < length; k++) {
        const uint32_t level = (uint16_t)low[k];

        low[k] = (int16_t)(level & 255);
        high[k] = (int16_t)(level >> 8);
        sum += level;
        squares += (uint64_t)(level * level);
    }
    window->norm = lfv_norm(c.w * c.h, sum, squares);
}

LFV_ROW_FUNCTION(void, load_strip, (const Window *window, const Work *work, int x, int y),
                 (window, work, x, y))
{
    const LFVCorrelation *c = &work->correlator->shape;
    const int pitch = strip_width(c), rows = c->h + c->places_h - 1;
    uint16_t *strip = (uint16_t *)window->strip;

    for (int row = 0; row < rows; row++)
        lfv_plane_copy_row(strip + row * pitch, work->picture, x, y + row, pitch);
    for (int k = 0; window->offset && k < rows * pitch; k++)
        strip[k] ^= -INT16_MIN;
}

/* Adds the products of the template's bytes at four places, which share the loads of those. */
LFV_INLINE void add_products(int64_t *totals, const int16_t *const *at, const int16_t *bytes,
                             int weight, int length, int run)
{
    const int16_t *a = at[0], *b = at[1], *c = at[2], *d = at[3];

    for (int first = 0; first < length; first += run) {
        const int end = first + (LFV_MIN(run, length - first) & -LENGTH_UNIT);
        int32_t sums[AT_ONCE] = { 0 };

        for (int i = first; i < end; i++) {
            sums[0] += a[i] * bytes[i];
            sums[1] += b[i] * bytes[i];
            sums[2] += c[i] * bytes[i];
            sums[3] += d[i] * bytes[i];
        }
        for (int k = 0; k < AT_ONCE; k++)
            totals[k] += (int64_t)sums[k] * weight;
    }
}

/* The scores of so many columns of places. The norms and the scores start at the first of those. */
LFV_ROW_FUNCTION(void, score_strip,
                 (float *scores, const LFVNorm *norms, const Window *window, LFVCorrelation c,
                  int columns),
                 (scores, norms, window, c, columns))
{
    const int run = window->offset ? DEEP_RUN : SHALLOW_RUN, count = columns * c.places_h;

    for (int first = 0, next_x = 0, next_y = 0; first < count; first += AT_ONCE) {
        const int16_t *at[AT_ONCE];
        int64_t totals[AT_ONCE];
        int x[AT_ONCE], y[AT_ONCE];

        /* The last place is repeated to fill the group. */
        for (int k = 0; k < AT_ONCE; k++) {
            x[k] = next_x;
            y[k] = next_y;
            at[k] = window->strip + y[k] * strip_width(&c) + x[k];
            totals[k] = (int64_t)window->offset * window->norm.sum;
            if (first + k + 1 < count && ++next_x == columns) {
                next_x = 0;
                next_y++;
            }
        }
        for (int byte = 0; byte < c.template_bytes; byte++)
            add_products(totals, at, window->bytes[byte], 1 << 8 * byte, row_length(&c), run);
        for (int k = 0; k < AT_ONCE; k++)
            scores[y[k] * c.places_w + x[k]] =
                lfv_score(c.w * c.h, totals[k], window->norm,
                          norms[(size_t)y[k] * lfv_correlation_span_w(&c) + x[k]]);
    }
}

/* The slices share the strips of all templates, as there may be only one template. */
static void score_directly(LFVTask *task, const void *arg, int index, int count)
{
    const Work *work = arg;
    const LFVCorrelator *s = work->correlator;
    const LFVCorrelation *c = &s->shape;
    const int each = LFV_DIV_UP(c->places_w, strip_columns(c)),
              nb_strips = c->across * c->down * each;
    const int first = lfv_slice_start(nb_strips, index, count);
    int16_t *memory = (int16_t *)(s->scratch + index * s->scratch_size);
    Window window = { .bytes = { memory, memory + row_length(c) },
                      .strip = memory + 2 * row_length(c),
                      .offset = c->picture_bytes > 1 ? -INT16_MIN : 0 };

    for (int k = first; k < lfv_slice_start(nb_strips, index + 1, count); k++) {
        const int number = k / each, column = k % each * strip_columns(c);
        const int i = number % c->across, j = number / c->across;

        if (k == first || !column)
            load_template(&window, work, i, j);
        load_strip(&window, work, c->x + i * c->step + column, c->y + j * c->step);
        score_strip(s->scores + (size_t)number * lfv_correlation_places(c) + column,
                    s->norms + (size_t)j * c->step * lfv_correlation_span_w(c) + i * c->step +
                        column,
                    &window, *c, LFV_MIN(strip_columns(c), c->places_w - column));
    }
}

static void score_by_fourier(LFVTask *task, const void *arg, int index, int count)
{
    const Work *work = arg;
    const LFVCorrelator *s = work->correlator;

    lfv_fourier_scores(s->fourier, s->scores, s->norms, work->picture,
                       s->scratch + index * s->scratch_size, index, count);
}

void lfv_correlate(LFVTask *task, const LFVCorrelator *s, const LFVGrayPlane *templates,
                   const LFVGrayPlane *picture)
{
    const Work work = { s, templates, picture };

    lfv_task_slices(task, find_norms, &work);
    lfv_task_slices(task, s->fourier ? score_by_fourier : score_directly, &work);
}

int lfv_best_place(const float *scores, int count)
{
    float highest = 0;
    int best = 0;

    for (int i = 0; i < count; i++) {
        if (scores[i] > highest) {
            highest = scores[i];
            best = i;
        }
    }
    return best;
}
