/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The list of objects on the GPU. */

#include <assert.h>

#include "list.h"

#define RADIX_BLOCKS 264

static int bits_in(uint64_t value)
{
    return 64 - __builtin_clzll(value);
}

void lfv_cuda_list_prepare(LFVTask *task, LFVCudaList *list, LFVBlobsArgs *a, int max_blobs,
                           size_t nodes, uint32_t sure_area)
{
    lfv_readback_prepare(task, &list->readback, lfv_list_size(max_blobs));
    list->order = lfv_task_alloc(task, max_blobs, sizeof(*list->order));
    list->spare = lfv_task_alloc(task, max_blobs, sizeof(*list->spare));
    a->radix = lfv_cuda_alloc_for_frames(task, sizeof(LFVRadixSelect));
    a->list = list->readback.device;
    a->max_blobs = max_blobs;
    a->sure_area = sure_area;
    a->node_bits = bits_in(nodes);
    a->nb_passes = LFV_DIV_UP(a->node_bits + bits_in(sure_area), LFV_RADIX_BITS);
    assert(a->nb_passes <= LFV_RADIX_PASSES && nodes <= LFV_JOINED);
    LFV_FIND_KERNEL(task, list->select_pass, LFVBlobsArgs, radix_select, "radix_select_pass");
    LFV_FIND_KERNEL(task, list->select_keep, LFVBlobsArgs, radix_select, "radix_select_keep");
}

void lfv_cuda_list_select(LFVTask *task, const LFVCudaList *list, LFVBlobsArgs a, int blocks)
{
    const LFVGrid grid = { LFV_MIN(blocks, RADIX_BLOCKS), 1, LFV_BLOBS_THREADS,
                           (4 << LFV_RADIX_BITS) + LFV_SCAN_SCRATCH + 8 };

    for (a.pass = 0; a.pass < a.nb_passes - 1; a.pass++)
        LFV_LAUNCH(task, list->select_pass, a, grid);
    LFV_LAUNCH(task, list->select_keep, a, grid);
}

void lfv_cuda_list_read_back(LFVTask *task, const LFVCudaList *list, const LFVBlobsArgs *a)
{
    const int each = sizeof(LFVBlobSums) / 8, head = sizeof(LFVBlobList) / 8;

    lfv_readback_queue(
        task, &list->readback,
        (LFVReadbackArgs){ .count_at = LFV_LIST_MEMBER(a, kept), .words = head, .each = each },
        head + each * (int)a->max_blobs);
}

/* A radix sort by the upper word, a byte at a time. qsort() would take as long as the kernels. */
static void sort_by_first(uint64_t *keys, uint64_t *spare, uint32_t count)
{
    for (int pass = 0; pass < 4; pass++) {
        const uint64_t *from = pass % 2 ? spare : keys;
        uint64_t *to = pass % 2 ? keys : spare;
        const int shift = 32 + 8 * pass;
        uint32_t places[256 + 1] = { 0 };

        for (uint32_t i = 0; i < count; i++)
            places[(from[i] >> shift & 255) + 1]++;
        for (uint32_t digit = 1, sum = 0; digit < 256; digit++)
            places[digit] = sum += places[digit];
        for (uint32_t i = 0; i < count; i++)
            to[places[from[i] >> shift & 255]++] = from[i];
    }
}

const LFVBlobList *lfv_cuda_list_collect(LFVTask *task, const LFVCudaList *list)
{
    const LFVBlobList *head = lfv_readback_result(task, &list->readback);
    const LFVBlobSums *sums = (const LFVBlobSums *)(head + 1);

    for (uint32_t i = 0; i < head->kept; i++)
        list->order[i] = (uint64_t)sums[i].first << 32 | i;
    sort_by_first(list->order, list->spare, head->kept);
    for (uint32_t i = 0; i < head->kept; i++) {
        const LFVBlobSums *b = &sums[(uint32_t)list->order[i]];
        LFVObject *o = &task->result->objects[i];

        *o = lfv_object_in_box(b->box);
        o->id = b->first;
        o->area = b->area;
        o->mass = b->sum[0];
        o->m10 = b->sum[1];
        o->m01 = b->sum[2];
        o->m20 = (LFVWide)b->carry[0] << 64 | b->sum[3];
        o->m11 = (LFVWide)b->carry[1] << 64 | b->sum[4];
        o->m02 = (LFVWide)b->carry[2] << 64 | b->sum[5];
    }
    return head;
}
