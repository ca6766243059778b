/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A bit for each pixel. */

#include "bitmap.h"
#include "task.h"

LFVBitmap lfv_bitmap_alloc(LFVTask *task)
{
    const int pitch = lfv_bitmap_pitch(task->in->w);
    const size_t size = sizeof(uint32_t) * pitch * (task->in->h + 2);

    return (LFVBitmap){ lfv_task_alloc(task, 1, size), pitch, size };
}

/* The pixels of [x0, x1) in the word that starts at x. */
static uint32_t bits_between(int x, int x0, int x1)
{
    return (uint32_t)((1ull << LFV_MIN(x1 - x, 32)) - (1ull << LFV_MAX(x0 - x, 0)));
}

void lfv_bitmap_set(const LFVBitmap *bitmap, int x0, int x1, int y)
{
    for (int x = x0 & ~31; x < x1; x += 32)
        bitmap->words[lfv_bitmap_word(bitmap->pitch, x, y)] |= bits_between(x, x0, x1);
}
