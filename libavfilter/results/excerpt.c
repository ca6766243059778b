/*
 * Chooses what of a result fits into a record of limited size.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <stdlib.h>

#include "libavutil/avassert.h"
#include "libavutil/error.h"
#include "libavutil/mem.h"

#include "excerpt.h"

/* Larger objects rank higher, and of two alike the earlier one. */
static uint64_t object_rank(const LFVResult *result, int i)
{
    return result->objects[i].area << 32 | (UINT32_MAX - i);
}

/* Shorter outlines come first, so that as few as possible are left out. */
static uint64_t outline_rank(const LFVResult *result, int i)
{
    return (uint64_t)lfv_object_features(&result->objects[i])->outline_length << 32 | i;
}

int ff_lfv_excerpt_has_object(const LFVExcerpt *excerpt, const LFVResult *result, int index)
{
    return object_rank(result, index) >= excerpt->lowest_rank;
}

int ff_lfv_excerpt_has_outline(const LFVExcerpt *excerpt, const LFVResult *result, int index)
{
    return result->features & LFV_FEATURE_OUTLINE &&
           lfv_object_features(&result->objects[index])->outline &&
           outline_rank(result, index) <= excerpt->last_outline;
}

static void count_outlines(LFVExcerpt *excerpt, const LFVResult *result)
{
    for (int i = 0; result->features & LFV_FEATURE_OUTLINE && i < result->nb_objects; i++) {
        const uint32_t length = lfv_object_features(&result->objects[i])->outline_length;

        if (!ff_lfv_excerpt_has_object(excerpt, result, i))
            continue;
        if (ff_lfv_excerpt_has_outline(excerpt, result, i))
            excerpt->nb_points += length;
        else
            excerpt->outlines_left_out += length > 0;
    }
}

LFVExcerpt ff_lfv_whole_result(const LFVResult *result)
{
    LFVExcerpt all = { .nb_objects = result->nb_objects, .last_outline = UINT64_MAX };

    count_outlines(&all, result);
    return all;
}

static void choose_objects(LFVExcerpt *excerpt, const LFVResult *result, uint64_t *ranks)
{
    if (!lfv_has_areas(result->kind)) {
        excerpt->lowest_rank = object_rank(result, excerpt->nb_objects - 1);
        return;
    }
    for (int i = 0; i < result->nb_objects; i++)
        ranks[i] = object_rank(result, i);
    qsort(ranks, result->nb_objects, sizeof(*ranks), lfv_ascending);
    excerpt->lowest_rank = ranks[result->nb_objects - excerpt->nb_objects];
}

static void choose_outlines(LFVExcerpt *excerpt, const LFVResult *result, uint64_t *ranks,
                            size_t most_points)
{
    size_t nb_points = 0;
    int count = 0;

    for (int i = 0; i < result->nb_objects; i++)
        if (ff_lfv_excerpt_has_object(excerpt, result, i) &&
            ff_lfv_excerpt_has_outline(excerpt, result, i))
            ranks[count++] = outline_rank(result, i);
    qsort(ranks, count, sizeof(*ranks), lfv_ascending);
    excerpt->last_outline = 0;
    for (int i = 0; i < count && (nb_points += ranks[i] >> 32) <= most_points; i++)
        excerpt->last_outline = ranks[i];
}

int ff_lfv_choose_excerpt(LFVExcerpt *excerpt, const LFVResult *result, size_t room,
                          size_t object_size)
{
    const int count = (int)FFMIN((size_t)result->nb_objects, room / object_size);
    uint64_t *ranks = av_malloc_array(result->nb_objects + 1, sizeof(*ranks));

    av_assert0(room >= object_size);
    if (!ranks)
        return AVERROR(ENOMEM);
    *excerpt = (LFVExcerpt){ .nb_objects = count, .last_outline = UINT64_MAX };
    if (count < result->nb_objects)
        choose_objects(excerpt, result, ranks);
    choose_outlines(excerpt, result, ranks, (room - count * object_size) / 4);
    count_outlines(excerpt, result);
    av_free(ranks);
    return 0;
}
