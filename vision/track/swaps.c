/*
 * Reads and applies the option swap.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <math.h>

#include "vision/base/parse.h"
#include "swaps.h"

static void insert(LFVSwaps *swaps, LFVSwap swap)
{
    int at = swaps->count++;

    for (; at && swaps->list[at - 1].frame > swap.frame; at--)
        swaps->list[at] = swaps->list[at - 1];
    swaps->list[at] = swap;
}

int lfv_swaps_parse(LFVSwaps *swaps, const char *text, LFVError *err)
{
    double numbers[3 * LFV_MAX_SWAPS];
    const int count = lfv_parse_list("swap", text, numbers, LFV_COUNT(numbers), err);

    if (count < 0)
        return count;
    for (int i = 0; i < count; i++)
        if (count % 3 || numbers[i] < 0 || numbers[i] > 1e15 || numbers[i] != floor(numbers[i]))
            return lfv_fail(err, EINVAL,
                            "swap: each swap is three whole numbers, a frame and two ids");
    swaps->count = 0;
    for (int i = 0; i < count; i += 3)
        insert(swaps,
               (LFVSwap){ (int64_t)numbers[i], (int64_t)numbers[i + 1], (int64_t)numbers[i + 2] });
    return 0;
}

void lfv_swaps_apply(const LFVSwaps *swaps, LFVResult *result, int64_t frame)
{
    for (const LFVSwap *s = swaps->list; s < swaps->list + swaps->count && s->frame <= frame; s++)
        for (LFVObject *o = result->objects; o < result->objects + result->nb_objects; o++)
            o->id = o->id == s->a ? s->b : o->id == s->b ? s->a : o->id;
}
