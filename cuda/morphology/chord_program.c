/*
 * Compiles a mask into cells, groups and pairs.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <stdlib.h>

#include "args.h"
#include "chord_program.h"

/* One entry of one table. Sorted as a number, entries fall into groups in the kernel's order. */
#define LOOKUP(level, phase, offset) ((uint32_t)(level) << 18 | (uint32_t)(phase) << 16 | (offset))

#define MAX_LOOKUPS (LFV_CHORD_CELL_W * LFV_CHORD_CELL_H)
#define MAX_GROUPS  24 /* six levels, four phases */

typedef struct Cell {
    int x0, x1, y0, y1; ///< in the mask
} Cell;

static int ascending(const void *a, const void *b)
{
    return (int)*(const uint32_t *)a - (int)*(const uint32_t *)b;
}

static int32_t *write_groups(int32_t *out, const uint32_t *lookups, int count)
{
    int32_t *nb_groups = out++;

    for (int first = 0, end; first < count; first = end) {
        for (end = first; end < count && lookups[end] >> 16 == lookups[first] >> 16;)
            end++;
        ++*nb_groups;
        *out++ = (int32_t)(lookups[first] >> 18);
        *out++ = (int32_t)(lookups[first] >> 16 & 3);
        *out++ = LFV_DIV_UP(end - first, 2);
        for (int i = first; i < end; i += 2)
            *out++ = (int32_t)((lookups[i] & 0xFFFF) | lookups[LFV_MIN(i + 1, end - 1)] << 16);
    }
    return out;
}

/* Writes nothing for a cell that the mask does not touch. */
static int32_t *write_cell(int32_t *out, const LFVStructElem *elem, Cell cell, int pixel)
{
    int origin = (cell.x0 - elem->anchor_x) * pixel & ~3, count = 0;
    uint32_t lookups[MAX_LOOKUPS];

    for (int i = 0; i < elem->nb_chords; i++) {
        LFVChord c = elem->chords[i];
        int top = LFV_MAX(c.y, cell.y0) - cell.y0, end = LFV_MIN(c.y + c.length, cell.y1) - cell.y0;
        int x = (c.x - elem->anchor_x) * pixel - origin, level;

        if (c.x < cell.x0 || c.x >= cell.x1 || top >= end)
            continue;
        level = lfv_chord_level(end - top);
        lookups[count++] = LOOKUP(level, x & 3, top * LFV_CHORD_PITCH + (x & ~3));
        if (end - top > 1 << level)
            lookups[count++] =
                LOOKUP(level, x & 3, (end - (1 << level)) * LFV_CHORD_PITCH + (x & ~3));
    }
    if (!count)
        return out;
    qsort(lookups, count, sizeof(*lookups), ascending);
    *out++ = origin;
    *out++ = cell.y0 - elem->anchor_y;
    *out++ = (cell.x1 - 1 - elem->anchor_x) * pixel - origin;
    *out++ = cell.y1 - cell.y0;
    return write_groups(out, lookups, count);
}

CUdeviceptr lfv_cuda_chord_program(LFVTask *task, const LFVStructElem *elem, int pixel)
{
    int across = LFV_DIV_UP(elem->w * pixel, LFV_CHORD_CELL_W);
    int down = LFV_DIV_UP(elem->h, LFV_CHORD_CELL_H);
    size_t most = 1 + across * down * (5 + 4 * MAX_GROUPS) + elem->nb_chords + elem->w * down;
    int32_t *program = lfv_task_alloc(task, most, sizeof(*program)), *end;

    if (!program)
        return 0;
    end = program + 1;
    for (int i = 0; i < across * down; i++) {
        int x = i % across, y = i / across;
        Cell cell = { elem->w * x / across, elem->w * (x + 1) / across, elem->h * y / down,
                      elem->h * (y + 1) / down };
        int32_t *start = end;

        end = write_cell(start, elem, cell, pixel);
        program[0] += end > start;
    }
    return lfv_cuda_upload(task, program, (end - program) * sizeof(*program));
}
