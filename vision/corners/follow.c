/*
 * The method of Lucas and Kanade in C. A window lies in memory as one long row, with a margin that
 * has no gradient, so that each loop over it can be vectorised.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "corners.h"

#define MARGIN   3 /* one on each side for the gradients, and one for interpolation */
#define MAX_SIZE ((LFV_MAX_CORNER_WINDOW + MARGIN) * (LFV_MAX_CORNER_WINDOW + MARGIN))

typedef struct Window {
    int side, pitch;
    int size; ///< from its first pixel to its last
    int32_t with_margin[MAX_SIZE], *earlier;
    int32_t gradient[2][MAX_SIZE];
    int32_t later[MAX_SIZE];
    uint16_t pixels[MAX_SIZE];
} Window;

/* Interpolates the window, and so many pixels around it. */
LFV_ROW_FUNCTION(void, sample,
                 (int32_t *restrict levels, Window *w, const LFVGrayPlane *plane,
                  LFVWindowPlace place, int margin),
                 (levels, w, plane, place, margin))
{
    const int pitch = w->pitch, size = w->size + 2 * margin * (pitch + 1);
    const uint16_t *upper = w->pixels, *lower = upper + pitch;

    for (int j = 0; j <= w->side + 2 * margin; j++)
        lfv_plane_copy_row(w->pixels + j * pitch, plane, place.x - margin, place.y - margin + j,
                           pitch);
    for (int k = 0; k < size; k++)
        levels[k] = lfv_window_level(&place, upper[k], upper[k + 1], lower[k], lower[k + 1]);
}

LFV_ROW_FUNCTION(void, find_gradients,
                 (int64_t * sums, Window *w, const LFVGrayPlane *plane, LFVWindowPlace place),
                 (sums, w, plane, place))
{
    int32_t *restrict across = w->gradient[0], *restrict down = w->gradient[1];
    const int32_t *restrict earlier = w->earlier;
    const int pitch = w->pitch, size = w->size;
    int64_t xx = 0, xy = 0, yy = 0;

    for (int k = 0; k < size; k++) {
        across[k] = lfv_scharr(earlier + k, 1, pitch);
        down[k] = lfv_scharr(earlier + k, pitch, 1);
    }
    for (int j = 0; j < w->side; j++) {
        const int is_whole =
            lfv_window_has(&place, plane, 0, j) && lfv_window_has(&place, plane, w->side - 1, j);

        for (int i = is_whole ? w->side : 0; i < pitch; i++)
            if (i >= w->side || !lfv_window_has(&place, plane, i, j))
                across[j * pitch + i] = down[j * pitch + i] = 0;
    }
    for (int k = 0; k < size; k++) {
        xx += (int64_t)across[k] * across[k];
        xy += (int64_t)across[k] * down[k];
        yy += (int64_t)down[k] * down[k];
    }
    memcpy(sums, (int64_t[]){ xx, xy, yy }, 3 * sizeof(*sums));
}

LFV_ROW_FUNCTION(void, sum_differences, (int64_t * sums, const Window *w), (sums, w))
{
    int64_t across = 0, down = 0;

    for (int k = 0; k < w->size; k++) {
        const int32_t difference = w->later[k] - w->earlier[k];

        across += (int64_t)difference * w->gradient[0][k];
        down += (int64_t)difference * w->gradient[1][k];
    }
    sums[0] = across;
    sums[1] = down;
}

static void sum_likeness(int64_t *sums, const Window *w)
{
    memset(sums, 0, 5 * sizeof(*sums));
    for (int j = 0; j < w->side; j++) {
        for (int k = j * w->pitch; k < j * w->pitch + w->side; k++) {
            const int64_t a = w->earlier[k], b = w->later[k];

            sums[0] += a;
            sums[1] += b;
            sums[2] += a * a;
            sums[3] += b * b;
            sums[4] += a * b;
        }
    }
}

static LFVFollowed follow_point(const LFVCornersPlan *plan, Window *w, LFVFollowed point)
{
    const LFVFollowMethod *m = &plan->method;
    LFVFollower f = { point.x, point.y, .level = m->pyramid.top + 1 };
    LFVGrayPlane later;
    int64_t sums[5];

    do {
        LFVGrayPlane earlier;
        int is_going;

        lfv_follower_descend(&f);
        earlier = lfv_pyramid_plane(&m->pyramid, plan->gray[1].levels, f.level);
        later = lfv_pyramid_plane(&m->pyramid, plan->gray[0].levels, f.level);
        sample(w->with_margin, w, &earlier, lfv_window_place(m, &f, 0, 0), 1);
        find_gradients(sums, w, &earlier, lfv_window_place(m, &f, 0, 0));
        is_going = lfv_follower_take_tensor(&f, sums);
        for (int step = 0; is_going && step < LFV_MOST_STEPS; step++) {
            sample(w->later, w, &later, lfv_window_place(m, &f, f.dx, f.dy), 0);
            sum_differences(sums, w);
            is_going = lfv_follower_step(&f, m, sums);
        }
        if (f.is_lost)
            return (LFVFollowed){ .is_lost = 1 };
    } while (f.level);
    sample(w->later, w, &later, lfv_window_place(m, &f, f.dx, f.dy), 0);
    sum_likeness(sums, w);
    return lfv_follower_end(&f, m, sums);
}

static void follow_slice(LFVTask *task, const void *arg, int index, int count)
{
    const LFVCornersPlan *plan = task->plan;
    Window w;

    w.side = plan->method.window;
    w.pitch = w.side + MARGIN;
    w.size = (w.side - 1) * w.pitch + w.side;
    w.earlier = w.with_margin + w.pitch + 1;
    for (int i = lfv_slice_start(plan->nb_points, index, count);
         i < lfv_slice_start(plan->nb_points, index + 1, count); i++)
        plan->points[i] = follow_point(plan, &w, plan->points[i]);
}

void lfv_corners_follow(LFVTask *task)
{
    if (((const LFVCornersPlan *)task->plan)->nb_points)
        lfv_task_slices(task, follow_slice, NULL);
}
