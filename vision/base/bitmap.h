/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A bit for each pixel, with zeros all around, so that no reader needs to check for an edge. */

#ifndef LFV_VISION_BASE_BITMAP_H
#define LFV_VISION_BASE_BITMAP_H

#include "common.h"

struct LFVTask;

/** Pixel (x, y) is bit x % 32 of its word. A row and a word of zeros lie on each side. */
typedef struct LFVBitmap {
    uint32_t *words; ///< NULL if there is none
    int pitch;       ///< in words
    size_t size;     ///< in bytes
} LFVBitmap;

static inline int lfv_bitmap_pitch(int w)
{
    return LFV_DIV_UP(w, 32) + 2;
}

/** The index of the word that holds a pixel, for x from -32 and y from -1. */
LFV_INLINE int lfv_bitmap_word(int pitch, int x, int y)
{
    return (y + 1) * pitch + ((x + 32) >> 5);
}

LFV_INLINE int lfv_bitmap_get(const LFVBitmap *bitmap, int x, int y)
{
    return (int)(bitmap->words[lfv_bitmap_word(bitmap->pitch, x, y)] >> (x & 31) & 1);
}

/** An empty one of the size of the task's picture, which lives as long as the task. */
LFVBitmap lfv_bitmap_alloc(struct LFVTask *task);

/** Sets the pixels [x0, x1) of a row. */
void lfv_bitmap_set(const LFVBitmap *bitmap, int x0, int x1, int y);

int lfv_bitmap_has_all(const LFVBitmap *bitmap, int x0, int x1, int y);

/** A new one, of the pixels whose 4 neighbours, or with diagonal 8, are set too. */
LFVBitmap lfv_bitmap_interior(struct LFVTask *task, const LFVBitmap *bitmap, int diagonal);

#endif /* LFV_VISION_BASE_BITMAP_H */
