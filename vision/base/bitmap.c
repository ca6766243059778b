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

int lfv_bitmap_has_all(const LFVBitmap *bitmap, int x0, int x1, int y)
{
    for (int x = x0 & ~31; x < x1; x += 32)
        if (bits_between(x, x0, x1) & ~bitmap->words[lfv_bitmap_word(bitmap->pitch, x, y)])
            return 0;
    return 1;
}

static uint32_t with_both_sides(const uint32_t *word)
{
    return word[0] & (word[0] << 1 | word[-1] >> 31) & (word[0] >> 1 | word[1] << 31);
}

LFVBitmap lfv_bitmap_interior(LFVTask *task, const LFVBitmap *bitmap, int diagonal)
{
    const LFVBitmap interior = lfv_bitmap_alloc(task);

    for (int y = 0; !task->out_of_memory && y < task->in->h; y++) {
        for (int x = 0; x < task->in->w; x += 32) {
            const int i = lfv_bitmap_word(bitmap->pitch, x, y);
            const uint32_t *own = bitmap->words + i, *up = own - bitmap->pitch,
                           *down = own + bitmap->pitch;

            interior.words[i] =
                with_both_sides(own) &
                (diagonal ? with_both_sides(up) & with_both_sides(down) : *up & *down);
        }
    }
    return interior;
}
