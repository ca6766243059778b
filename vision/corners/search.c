/*
 * The search for corners in C. Each slice goes down its rows, and keeps the last three of the
 * gradients' products and of the strengths.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "corners.h"
#include "vision/base/border.h"

#define NB_PRODUCTS 3 /* xx, xy and yy */
#define NB_ROWS     (3 * NB_PRODUCTS + 3)
#define STRIDE      32 /* pixels that are passed over at once */

typedef struct LFVCornerSlice {
    float *rows; ///< each has a margin of one
    uint64_t *candidates;
    int count;
    float strongest;
} LFVCornerSlice;

static ptrdiff_t row_pitch(const LFVTask *task)
{
    return LFV_ALIGN(task->in->w, STRIDE) + 16;
}

static int first_row(const LFVTask *task, int slice)
{
    return 2 * lfv_slice_start(LFV_DIV_UP(task->in->h, 2), slice, task->threads.count);
}

void lfv_corners_prepare_search(LFVTask *task)
{
    LFVCornersPlan *plan = task->plan;

    plan->candidates =
        lfv_task_alloc(task, lfv_most_candidates(task->in), sizeof(*plan->candidates));
    plan->slices = lfv_task_alloc(task, task->threads.count, sizeof(*plan->slices));
    for (int i = 0; !task->out_of_memory && i < task->threads.count; i++)
        plan->slices[i] =
            (LFVCornerSlice){ lfv_task_alloc(task, NB_ROWS * row_pitch(task) + 16, sizeof(float)),
                              plan->candidates +
                                  first_row(task, i) / 2 * LFV_DIV_UP(task->in->w, 2) };
}

static int mirrored(int i, int n)
{
    return lfv_border_index(i, n, LFV_BORDER_MIRROR);
}

LFV_INLINE void multiply_at(float *restrict xx, float *restrict xy, float *restrict yy,
                            const uint16_t *up, const uint16_t *own, const uint16_t *down, int left,
                            int x, int right)
{
    const float gx = (float)(lfv_sobel_side(up[right], own[right], down[right]) -
                             lfv_sobel_side(up[left], own[left], down[left]));
    const float gy = (float)(lfv_sobel_side(down[left], down[x], down[right]) -
                             lfv_sobel_side(up[left], up[x], up[right]));

    xx[x] = gx * gx;
    xy[x] = gx * gy;
    yy[x] = gy * gy;
}

LFV_ROW_FUNCTION(void, find_products,
                 (float *restrict xx, float *restrict xy, float *restrict yy,
                  const LFVGrayPlane *gray, int y),
                 (xx, xy, yy, gray, y))
{
    const uint16_t *up = lfv_plane_row(gray, mirrored(y - 1, gray->h)),
                   *own = lfv_plane_row(gray, y),
                   *down = lfv_plane_row(gray, mirrored(y + 1, gray->h));
    const int w = gray->w, first = mirrored(-1, w), last = mirrored(w, w);
    float *const products[] = { xx, xy, yy };

    for (int x = 1; x < w - 1; x++)
        multiply_at(xx, xy, yy, up, own, down, x - 1, x, x + 1);
    multiply_at(xx, xy, yy, up, own, down, first, 0, first);
    multiply_at(xx, xy, yy, up, own, down, last, w - 1, last);
    for (int k = 0; k < NB_PRODUCTS; k++) {
        products[k][-1] = products[k][first];
        products[k][w] = products[k][last];
    }
}

LFV_ROW_FUNCTION(void, find_strengths,
                 (float *restrict strengths, const float *up, const float *own, const float *down,
                  ptrdiff_t pitch, int n),
                 (strengths, up, own, down, pitch, n))
{
    for (int x = 0; x < n; x++) {
        float sums[NB_PRODUCTS];

        LFV_UNROLL
        for (int k = 0; k < NB_PRODUCTS; k++) {
            const ptrdiff_t at = k * pitch + x;

            sums[k] = lfv_sum_of_three(lfv_sum_of_three(up[at - 1], own[at - 1], down[at - 1]),
                                       lfv_sum_of_three(up[at], own[at], down[at]),
                                       lfv_sum_of_three(up[at + 1], own[at + 1], down[at + 1]));
        }
        strengths[x] = lfv_corner_strength(sums[0], sums[1], sums[2]);
    }
}

/* Strengths are not negative, so their bits are in the same order. */
LFV_ROW_FUNCTION(uint32_t, greatest_bits, (const float *strengths, int n), (strengths, n))
{
    uint32_t greatest = 0;

    for (int x = 0; x < n; x++)
        greatest = LFV_MAX(greatest, lfv_float_bits(strengths[x]));
    return greatest;
}

/* A bit for each of STRIDE pixels. */
LFV_ROW_FUNCTION(uint32_t, find_peaks,
                 (const float *up, const float *own, const float *down, float least),
                 (up, own, down, least))
{
    uint32_t peaks = 0;

    for (int i = 0; i < STRIDE; i++)
        peaks |= (uint32_t)((own[i] > least) & lfv_is_strongest(up + i, own + i, down + i)) << i;
    return peaks;
}

static void list_row(const LFVTask *task, LFVCornerSlice *s, const float *const *strengths, int y)
{
    const LFVCornersPlan *plan = task->plan;
    const LFVRoi *roi = &plan->roi;

    for (int i = roi->first_run[y]; i < roi->first_run[y + 1]; i++) {
        const uint32_t bits =
            greatest_bits(strengths[1] + roi->runs[i].x0, roi->runs[i].x1 - roi->runs[i].x0);

        s->strongest = LFV_MAX(s->strongest, lfv_float_of_bits(bits));
    }
    for (int first = 0; y > 0 && y < task->in->h - 1 && first < task->in->w; first += STRIDE) {
        uint32_t peaks = find_peaks(strengths[0] + first, strengths[1] + first,
                                    strengths[2] + first, plan->quality * s->strongest);

        for (peaks &= plan->inside.words[lfv_bitmap_word(plan->inside.pitch, first, y)]; peaks;
             peaks &= peaks - 1) {
            const int x = first + __builtin_ctz(peaks);

            if (x > 0 && x < task->in->w - 1)
                s->candidates[s->count++] = lfv_candidate(strengths[1][x], x, y);
        }
    }
}

static void search_slice(LFVTask *task, const void *gray, int index, int count)
{
    LFVCornerSlice *s = &((const LFVCornersPlan *)task->plan)->slices[index];
    const int first = first_row(task, index), h = task->in->h;
    const ptrdiff_t pitch = row_pitch(task);

    s->count = 0;
    s->strongest = 0;
    /* With the products of row y + 2 come the strengths of y + 1, and then the peaks of y. */
    for (int y = first - 4; y < LFV_MIN(first_row(task, index + 1), h); y++) {
        float *products[3], *strengths[3];

        for (int k = 0; k < 3; k++) {
            products[k] = s->rows + 8 + (y + 6 + k) % 3 * (NB_PRODUCTS + 1) * pitch;
            strengths[k] = products[k] + NB_PRODUCTS * pitch;
        }
        find_products(products[2], products[2] + pitch, products[2] + 2 * pitch, gray,
                      mirrored(y + 2, h));
        if (y >= first - 2)
            find_strengths(strengths[2], products[0], products[1], products[2], pitch, task->in->w);
        if (y >= first)
            list_row(task, s, (const float *const *)strengths, y);
    }
}

int lfv_corners_search(LFVTask *task, const LFVGrayPlane *gray)
{
    const LFVCornersPlan *plan = task->plan;
    const LFVCornerSlice *end = plan->slices + task->threads.count;
    float strongest = 0;
    int count = 0;

    lfv_task_slices(task, search_slice, gray);
    for (const LFVCornerSlice *s = plan->slices; s < end; s++)
        strongest = LFV_MAX(strongest, s->strongest);
    for (const LFVCornerSlice *s = plan->slices; s < end; s++)
        for (int i = 0; i < s->count; i++)
            if (lfv_candidate_strength(s->candidates[i]) > plan->quality * strongest)
                plan->candidates[count++] = s->candidates[i];
    return count;
}
