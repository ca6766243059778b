/*
 * The scores of one template at many places, by FFTs of square tiles that overlap.
 *
 * The sums of products are whole numbers, and come out exactly once they are rounded. The template
 * is taken a byte at a time, so that the error of double precision stays below 0.1 (by the bound in
 * Percival, Mathematics of Computation 72, 2003). That is also why libm may give the twiddles.
 *
 * A complex transform does two real ones. For a template of bytes, it holds two tiles. Else it
 * holds one, and the template's low and high bytes are the real and the imaginary part.
 *
 * Four columns lie side by side in a strip, and are transformed at once. For the transform along
 * the rows, four rows are turned into such a strip. Spectra stay in the order in which the
 * butterflies leave them, which the inverse transform undoes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <string.h>

#include "fourier.h"

#define LANES    4
#define MIN_SIDE 16
#define MAX_SIDE 1024
/* Keeps the same row of all strips out of one set of the cache. */
#define STRIP_PADDING 4

typedef double Lanes __attribute__((vector_size(LANES * sizeof(double))));

typedef struct Complex {
    Lanes re, im;
} Complex;

typedef struct Twiddle {
    double re, im;
} Twiddle;

struct LFVFourierPlan {
    LFVCorrelation shape;
    int side;
    int tile_w, tile_h; ///< the places that a tile gives
    int across, nb_tiles;
    int tiles_at_once;
    LFVNorm norm;      ///< of the template
    Twiddle *twiddles; ///< e^(-2 pi i k / side)
    Complex *spectrum; ///< of the template: a strip for each four rows
};

static Complex *strip_of(const LFVFourierPlan *plan, Complex *tile, int index)
{
    return tile + index * (plan->side + STRIP_PADDING);
}

size_t lfv_fourier_scratch(const LFVFourierPlan *plan)
{
    return sizeof(Complex) * (plan->side / LANES + 1) * (plan->side + STRIP_PADDING);
}

/* These are macros, as vectors that are passed by value would depend on the instruction set. */
#define SUM(a, b)        ((Complex){ (a).re + (b).re, (a).im + (b).im })
#define DIFFERENCE(a, b) ((Complex){ (a).re - (b).re, (a).im - (b).im })
#define PRODUCT(a, b) \
    ((Complex){ (a).re * (b).re - (a).im * (b).im, (a).re * (b).im + (a).im * (b).re })
#define QUOTIENT(a, unit) \
    ((Complex){ (a).re * (unit).re + (a).im * (unit).im, (a).im * (unit).re - (a).re * (unit).im })
#define SUM_TIMES_I(a, b)        ((Complex){ (a).re - (b).im, (a).im + (b).re })
#define DIFFERENCE_TIMES_I(a, b) ((Complex){ (a).re + (b).im, (a).im - (b).re })

/* A pass of radix 4 over parts of this length. The inverse one undoes it, but for a factor of 4. */
LFV_INLINE void butterflies(Complex *strip, const Twiddle *twiddles, int side, int length,
                            int is_inverse)
{
    const int q = length / 4, stride = side / length;

    for (int k = 0; k < q; k++) {
        const Twiddle w1 = twiddles[k * stride], w2 = twiddles[2 * k * stride],
                      w3 = twiddles[3 * k * stride];

        for (Complex *z = strip + k; z < strip + side; z += length) {
            const Complex a = z[0];
            const Complex b = is_inverse && q > 1 ? QUOTIENT(z[q], w1) : z[q];
            const Complex c = is_inverse && q > 1 ? QUOTIENT(z[2 * q], w2) : z[2 * q];
            const Complex d = is_inverse && q > 1 ? QUOTIENT(z[3 * q], w3) : z[3 * q];
            const Complex even = SUM(a, c), odd = SUM(b, d);
            const Complex straight = DIFFERENCE(a, c), turned = DIFFERENCE(b, d);
            const Complex first = DIFFERENCE_TIMES_I(straight, turned),
                          second = DIFFERENCE(even, odd), third = SUM_TIMES_I(straight, turned);

            z[0] = SUM(even, odd);
            z[q] = is_inverse ? third : q > 1 ? PRODUCT(first, w1) : first;
            z[2 * q] = !is_inverse && q > 1 ? PRODUCT(second, w2) : second;
            z[3 * q] = is_inverse ? first : q > 1 ? PRODUCT(third, w3) : third;
        }
    }
}

/* The pass over the shortest parts, which needs no twiddles. */
LFV_INLINE void shortest_butterflies(Complex *strip, const LFVFourierPlan *plan, int is_inverse)
{
    if (__builtin_ctz(plan->side) % 2 == 0) {
        butterflies(strip, plan->twiddles, plan->side, 4, is_inverse);
        return;
    }
    for (Complex *z = strip; z < strip + plan->side; z += 2) {
        const Complex a = z[0], b = z[1];

        z[0] = SUM(a, b);
        z[1] = DIFFERENCE(a, b);
    }
}

LFV_ROW_FUNCTION(void, transform, (Complex * strip, const LFVFourierPlan *plan), (strip, plan))
{
    for (int length = plan->side; length > 7; length /= 4)
        butterflies(strip, plan->twiddles, plan->side, length, 0);
    shortest_butterflies(strip, plan, 0);
}

LFV_ROW_FUNCTION(void, transform_back, (Complex * strip, const LFVFourierPlan *plan), (strip, plan))
{
    shortest_butterflies(strip, plan, 1);
    for (int length = __builtin_ctz(plan->side) % 2 ? 8 : 16; length <= plan->side; length *= 4)
        butterflies(strip, plan->twiddles, plan->side, LFV_MAX(length, 8), 1);
}

LFV_INLINE void transpose(Complex *restrict to, const Complex *restrict z)
{
#pragma GCC unroll 4
    for (int i = 0; i < LANES; i++)
        to[i] = (Complex){ { z[0].re[i], z[1].re[i], z[2].re[i], z[3].re[i] },
                           { z[0].im[i], z[1].im[i], z[2].im[i], z[3].im[i] } };
}

/* Gives the spectrum of four rows of a tile whose columns have been transformed. */
LFV_ROW_FUNCTION(void, transform_rows,
                 (Complex * rows, Complex *tile, const LFVFourierPlan *plan, int y),
                 (rows, tile, plan, y))
{
    for (int x = 0; x < plan->side; x += LANES)
        transpose(rows + x, strip_of(plan, tile, x / LANES) + y);
    transform(rows, plan);
}

LFV_ROW_FUNCTION(void, filter_rows, (Complex * tile, const LFVFourierPlan *plan, int y),
                 (tile, plan, y))
{
    const Complex *spectrum = plan->spectrum + y / LANES * plan->side;
    Complex *rows = strip_of(plan, tile, plan->side / LANES);

    transform_rows(rows, tile, plan, y);
    for (int x = 0; x < plan->side; x++)
        rows[x] = PRODUCT(rows[x], spectrum[x]);
    transform_back(rows, plan);
    for (int x = 0; x < plan->tile_w; x += LANES)
        transpose(strip_of(plan, tile, x / LANES) + y, rows + x);
}

static void transform_columns(Complex *tile, const LFVFourierPlan *plan)
{
    for (int i = 0; i < plan->side / LANES; i++)
        transform(strip_of(plan, tile, i), plan);
}

/* The template is mirrored, which makes a convolution a correlation. It also takes the 1 / side^2.
 */
static void transform_template(LFVFourierPlan *plan, Complex *tile, const LFVGrayPlane *fixed)
{
    const int side = plan->side;
    uint64_t squares = 0;
    uint32_t sum = 0;

    for (int y = 0; y < fixed->h; y++) {
        for (int x = 0; x < fixed->w; x++) {
            const uint32_t level = lfv_plane_row(fixed, y)[x], column = (side - x) % side;
            Complex *z = strip_of(plan, tile, column / LANES) + (side - y) % side;

            z->re[column % LANES] = (double)(level & 255) / (side * side);
            z->im[column % LANES] = (double)(level >> 8) / (side * side);
            sum += level;
            squares += (uint64_t)level * level;
        }
    }
    plan->norm = lfv_norm(fixed->w * fixed->h, sum, squares);
    transform_columns(tile, plan);
    for (int y = 0; y < side; y += LANES)
        transform_rows(plan->spectrum + y / LANES * side, tile, plan, y);
}

/* A tile that no longer fits in the cache costs more for each pixel than its passes explain. */
static int choose_side(const LFVCorrelation *c)
{
    double least = INFINITY;
    int best = 0;

    for (int side = MIN_SIDE; side <= MAX_SIDE; side *= 2) {
        const int w = side - c->w + 1, h = side - c->h + 1;
        const int nb_tiles =
            w > 0 && h > 0 ? LFV_DIV_UP(c->places_w, w) * LFV_DIV_UP(c->places_h, h) : 0;
        const double cost = (double)nb_tiles * side * side * (__builtin_ctz(side) + side / 64.0);

        if (nb_tiles && cost < least) {
            least = cost;
            best = side;
        }
    }
    return best;
}

LFVFourierPlan *lfv_fourier_plan(LFVTask *task, const LFVCorrelation *c, const LFVGrayPlane *fixed)
{
    LFVFourierPlan *plan = lfv_task_alloc(task, 1, sizeof(*plan));
    const int side = choose_side(c);
    Complex *tile;

    if (!plan)
        return NULL;
    *plan =
        (LFVFourierPlan){ .shape = *c,
                          .side = side,
                          .tile_w = side - c->w + 1,
                          .tile_h = side - c->h + 1,
                          .tiles_at_once = c->template_bytes == 1 ? 2 : 1,
                          .twiddles = lfv_task_alloc(task, side, sizeof(Twiddle)),
                          .spectrum = lfv_task_alloc(task, side * side / LANES, sizeof(Complex)) };
    plan->across = LFV_DIV_UP(c->places_w, plan->tile_w);
    plan->nb_tiles = plan->across * LFV_DIV_UP(c->places_h, plan->tile_h);
    if (!(tile = lfv_task_alloc(task, 1, lfv_fourier_scratch(plan))) || task->out_of_memory)
        return NULL;
    for (int k = 0; k < side; k++)
        plan->twiddles[k] = (Twiddle){ cos(2 * M_PI * k / side), -sin(2 * M_PI * k / side) };
    transform_template(plan, tile, fixed);
    return plan;
}

/* The first place of a tile. */
static int left_of(const LFVFourierPlan *plan, int number)
{
    return number % plan->across * plan->tile_w;
}

static int top_of(const LFVFourierPlan *plan, int number)
{
    return number / plan->across * plan->tile_h;
}

LFV_ROW_FUNCTION(void, load_tiles,
                 (Complex * tile, const LFVFourierPlan *plan, const LFVGrayPlane *picture,
                  int first, int count),
                 (tile, plan, picture, first, count))
{
    uint16_t rows[2][MAX_SIDE];

    memset(rows[1], 0, sizeof(rows[1]));
    for (int y = 0; y < plan->side; y++) {
        for (int k = 0; k < count; k++)
            lfv_plane_copy_row(rows[k], picture, plan->shape.x + left_of(plan, first + k),
                               plan->shape.y + top_of(plan, first + k) + y, plan->side);
        for (int x = 0; x < plan->side; x += LANES) {
            typedef uint16_t Levels __attribute__((vector_size(LANES * sizeof(uint16_t))));
            typedef int32_t Words __attribute__((vector_size(LANES * sizeof(int32_t))));
            Levels re, im;

            memcpy(&re, &rows[0][x], sizeof(re));
            memcpy(&im, &rows[1][x], sizeof(im));
            strip_of(plan, tile, x / LANES)[y] =
                (Complex){ __builtin_convertvector(__builtin_convertvector(re, Words), Lanes),
                           __builtin_convertvector(__builtin_convertvector(im, Words), Lanes) };
        }
    }
}

/* The nearest whole number, from the low bits that are left after adding a large one. */
LFV_INLINE uint64_t to_whole(double value)
{
    return lfv_double_bits(value + 0x1.8p52) - lfv_double_bits(0x1.8p52);
}

/* is_second says that the tile is the imaginary part. */
LFV_ROW_FUNCTION(void, score_tile,
                 (float *scores, const LFVNorm *norms, Complex *tile, const LFVFourierPlan *plan,
                  int number, int is_second),
                 (scores, norms, tile, plan, number, is_second))
{
    const LFVCorrelation c = plan->shape;
    const int left = left_of(plan, number), w = LFV_MIN(plan->tile_w, c.places_w - left);
    const int top = top_of(plan, number), h = LFV_MIN(plan->tile_h, c.places_h - top);
    const uint64_t re_weight = !is_second, im_weight = c.template_bytes > 1 ? 256 : is_second;
    const LFVNorm own = plan->norm;
    uint64_t products[MAX_SIDE];

    for (int y = 0; y < h; y++) {
        const size_t start = (size_t)(top + y) * c.places_w + left;

        for (int x = 0; x < w; x += LANES) {
            const Complex *z = strip_of(plan, tile, x / LANES) + y;

            for (int i = 0; i < LANES; i++)
                products[x + i] = to_whole(z->re[i]) * re_weight + to_whole(z->im[i]) * im_weight;
        }
        for (int x = 0; x < w; x++)
            scores[start + x] = lfv_score(c.w * c.h, products[x], own, norms[start + x]);
    }
}

void lfv_fourier_scores(const LFVFourierPlan *plan, float *scores, const LFVNorm *norms,
                        const LFVGrayPlane *picture, void *tile, int index, int count)
{
    const int nb_transforms = LFV_DIV_UP(plan->nb_tiles, plan->tiles_at_once);

    for (int i = lfv_slice_start(nb_transforms, index, count);
         i < lfv_slice_start(nb_transforms, index + 1, count); i++) {
        const int first = i * plan->tiles_at_once;
        const int nb_tiles = LFV_MIN(plan->tiles_at_once, plan->nb_tiles - first);

        load_tiles(tile, plan, picture, first, nb_tiles);
        transform_columns(tile, plan);
        for (int y = 0; y < plan->side; y += LANES)
            filter_rows(tile, plan, y);
        for (int x = 0; x < plan->tile_w; x += LANES)
            transform_back(strip_of(plan, tile, x / LANES), plan);
        for (int k = 0; k < nb_tiles; k++)
            score_tile(scores, norms, tile, plan, first + k, k);
    }
}
