/*
 * Launches blobs: the labelling, radix_select.cu and then moments.cu. Nothing returns to the host
 * but the final list, and on request outlines, runs and intensities.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/blobs/blobs.h"
#include "labeling.h"
#include "owners.h"
#include "tracer.h"
#include "walls.h"

typedef struct State {
    LFVCudaSelection selection;
    LFVCudaList list;
    LFVBlobsArgs args;
    LFVCudaArenas arenas;
    LFVCudaLabeling ccl;
    LFVCudaOwners owners;
    CUdeviceptr holes_interior;
    LFV_KERNEL(LFVBlobsArgs) fill_holes, label_bits;
    LFV_KERNEL(LFVBlobsArgs) drop_at_edge, list_runs, list_candidates, moments, flatten_layers;
    LFVFrameMemory runs; ///< max_runs for each slot, which the GPU writes
    uint16_t *index;     ///< in the result, for each place in the list
    LFVCudaTracer tracer;
    LFV_KERNEL(LFVIntensityArgs) intensity;
    LFVReadback intensities;
    LFV_KERNEL(LFVLabelsArgs) rank_roots, rank_blocks, write_labels;
    LFV_KERNEL(LFVLabelsArgs) mark_first_pixels, rank_first_pixels;
    LFVFrameMemory ranks, blocks, firsts;
} State;

static size_t firsts_size(const LFVTask *task)
{
    return sizeof(uint32_t) * task->in->h * (1 + LFV_DIV_UP(task->in->w, 32));
}

static void prepare_labels(LFVTask *task, State *s, int max_blobs, size_t words)
{
    s->ranks = lfv_cuda_alloc_for_frames(task, max_blobs * sizeof(uint32_t));
    s->blocks =
        lfv_cuda_alloc_for_frames(task, LFV_DIV_UP(words, LFV_BLOBS_THREADS) * sizeof(uint32_t));
    if (s->args.arenas)
        s->firsts = lfv_cuda_alloc_for_frames(task, firsts_size(task));
    LFV_FIND_KERNEL(task, s->rank_roots, LFVLabelsArgs, labels, "rank_roots");
    LFV_FIND_KERNEL(task, s->rank_blocks, LFVLabelsArgs, labels, "rank_blocks");
    LFV_FIND_KERNEL(task, s->mark_first_pixels, LFVLabelsArgs, labels, "mark_first_pixels");
    LFV_FIND_KERNEL(task, s->rank_first_pixels, LFVLabelsArgs, labels, "rank_first_pixels");
    LFV_FIND_KERNEL(task, s->write_labels, LFVLabelsArgs, labels, "write_labels");
}

static void prepare(LFVTask *task, void *state)
{
    const LFVBlobsPlan *plan = task->plan;
    const LFVSelection *sel = &plan->sel;
    const int has_walls = plan->arenas.nb_layers > 0;
    const uint32_t pixels = sel->roi.w * sel->roi.h;
    const uint32_t sure_area = LFV_MIN(pixels / plan->max_blobs + 1, plan->max_area);
    State *s = state;
    LFVBlobsArgs *a = &s->args;
    size_t words, nodes;

    if (task->nb_inputs == 1 && !plan->split.distance)
        lfv_cuda_take_costly_batches(task, lfv_list_size(plan->max_blobs) +
                                               sizeof(LFVRun) * plan->max_runs +
                                               lfv_cuda_arenas_bytes(task));
    a->rows = sel->roi.h;
    if (has_walls)
        lfv_cuda_arenas_prepare(task, &s->arenas, a);
    if (lfv_objects_can_touch(plan))
        lfv_cuda_owners_prepare(task, &s->owners, a);
    words = (size_t)lfv_most_words(sel) * a->rows;
    nodes = 16 * words;
    lfv_cuda_list_prepare(task, &s->list, a, plan->max_blobs, nodes, sure_area);
    lfv_cuda_selection_prepare(task, &s->selection, sel,
                               has_walls ? (LFVFrameMemory){ 0 } : LFV_LIST_MEMBER(a, level));
    lfv_cuda_labeling_prepare(task, &s->ccl, a, words, has_walls ? "bits" : lfv_gray_name(task));
    a->candidates = lfv_cuda_alloc_for_frames(task, nodes * sizeof(uint32_t));
    if (plan->interior.words)
        a->interior = lfv_cuda_upload(task, plan->interior.words, plan->interior.size);
    if (plan->holes_interior.words) {
        s->holes_interior =
            lfv_cuda_upload(task, plan->holes_interior.words, plan->holes_interior.size);
        LFV_FIND_KERNEL(task, s->fill_holes, LFVBlobsArgs, ccl_merge, "ccl_fill_holes");
        LFV_FIND_KERNEL(task, s->label_bits, LFVBlobsArgs, ccl_local, "ccl_local_bits");
    }
    if (plan->listed) {
        s->runs = lfv_cuda_alloc_for_slots(task, sizeof(LFVRun) * plan->max_runs);
        s->index = lfv_task_alloc(task, plan->max_blobs, sizeof(*s->index));
    }
    /* Where all runs cross the bus anyway, the host traces them. Only it can trace pieces. */
    if (plan->tracer.points && !plan->lists_runs && !plan->reads_labels)
        lfv_cuda_tracer_prepare(task, &s->tracer, a);
    if (plan->intensities) {
        lfv_readback_prepare(task, &s->intensities, plan->max_blobs * sizeof(LFVIntensity));
        LFV_FIND_KERNEL(task, s->intensity, LFVIntensityArgs, intensity, "blob_intensity_%s",
                        lfv_gray_name_of(&task->in[1].fmt));
    }
    if (task->writes_numbers)
        prepare_labels(task, s, plan->max_blobs, words);
    a->max_runs = plan->max_runs;
    a->diagonal = plan->diagonal;
    a->min_area = plan->min_area;
    a->max_area = plan->max_area;
    a->all_are_candidates = !a->interior && a->min_area <= 1 && a->max_area >= pixels;
    /* A list with room for every label needs no selection. */
    if (plan->reads_labels && plan->max_blobs >= lfv_max_value(&task->in->fmt))
        a->nb_passes = 1;

    LFV_FIND_KERNEL(task, s->drop_at_edge, LFVBlobsArgs, ccl_merge, "ccl_drop_at_edge");
    LFV_FIND_KERNEL(task, s->list_candidates, LFVBlobsArgs, ccl_merge, "ccl_list_candidates");
    if (a->layer_rows)
        LFV_FIND_KERNEL(task, s->flatten_layers, LFVBlobsArgs, arenas, "flatten_layers");
    LFV_FIND_KERNEL(task, s->list_runs, LFVBlobsArgs, kept, "list_runs");
    LFV_FIND_KERNEL(task, s->moments, LFVBlobsArgs, moments, "blob_moments_%s",
                    lfv_gray_name(task));
}

static void queue_intensity(LFVTask *task, const State *s, const LFVBlobsArgs *a,
                            const LFVImage *second, LFVGrid words)
{
    const LFVFormat *fmt = &task->in[1].fmt;
    const int each = sizeof(LFVIntensity) / 8;
    const LFVIntensityArgs args = { *a, lfv_cuda_plane_of(fmt, 0, second, second, 0),
                                    lfv_cuda_gray(fmt), s->intensities.device };

    LFV_LAUNCH(task, s->intensity, args, words);
    lfv_readback_queue(
        task, &s->intensities,
        (LFVReadbackArgs){ .count_at = LFV_LIST_MEMBER(a, kept), .each = each, .clear = 1 },
        each * (int)a->max_blobs);
}

static void queue_labels(LFVTask *task, const State *s, const LFVBlobsArgs *a, const LFVImage *dst,
                         int blocks)
{
    const int threads = LFV_BLOBS_THREADS;
    const LFVLabelsArgs args = { .blobs = *a,
                                 .ranks = s->ranks,
                                 .blocks = s->blocks,
                                 .firsts = s->firsts,
                                 .dst = (uintptr_t)dst->data[0],
                                 .pitch = (int32_t)dst->pitch[0],
                                 .w = dst->w,
                                 .h = dst->h,
                                 .nb_blocks = blocks };

    if (a->arenas) {
        LFVLabelsArgs rows = args;

        rows.blocks = s->firsts;
        rows.nb_blocks = dst->h;
        lfv_cuda_clear_frames(task, s->firsts, firsts_size(task));
        LFV_LAUNCH(task, s->mark_first_pixels, args, lfv_list_grid(a));
        LFV_LAUNCH(task, s->rank_blocks, rows, (LFVGrid){ 1, 1, threads, LFV_SCAN_SCRATCH });
        LFV_LAUNCH(task, s->rank_first_pixels, args, lfv_list_grid(a));
    } else {
        LFV_LAUNCH(task, s->rank_roots, args, (LFVGrid){ blocks, 1, threads, LFV_SCAN_SCRATCH });
        LFV_LAUNCH(task, s->rank_blocks, args, (LFVGrid){ 1, 1, threads, LFV_SCAN_SCRATCH });
    }
    LFV_LAUNCH(
        task, s->write_labels, args,
        (LFVGrid){ LFV_DIV_UP(dst->w, threads), LFV_DIV_UP(dst->h, LFV_LABELS_ROWS), threads, 0 });
}

/* Labels the background, and leaves the bits of all that does not reach an edge through that. */
static void queue_filling(LFVTask *task, const State *s, LFVBlobsArgs rest)
{
    rest.gray.invert ^= 1;
    rest.diagonal ^= 1;
    rest.interior = s->holes_interior;
    rest.all_are_candidates = 0;
    if (rest.arenas)
        lfv_cuda_arenas_queue(task, &s->arenas, &rest);
    lfv_cuda_labeling_queue(task, &s->ccl, &rest);
    LFV_LAUNCH(task, s->drop_at_edge, rest, lfv_word_grid(&rest));
    LFV_LAUNCH(task, s->fill_holes, rest, lfv_word_grid(&rest));
}

/* Leaves each object as a tree, with its area at the root. */
static void queue_trees(LFVTask *task, const State *s, const LFVBlobsArgs *a)
{
    const LFVBlobsPlan *plan = task->plan;
    LFVCudaLabeling ccl = s->ccl;
    LFVBlobsArgs flat = *a;

    /* The layers of objects that touch are made last. */
    if (lfv_objects_can_touch(plan)) {
        flat.rows = plan->sel.roi.h;
        flat.layer_rows = 0;
    }
    if (a->arena_levels.first)
        lfv_cuda_arenas_search(task, &s->arenas, a);
    if (s->holes_interior) {
        queue_filling(task, s, flat);
        ccl.local.function = s->label_bits.function;
    } else if (a->arenas) {
        lfv_cuda_arenas_queue(task, &s->arenas, a);
    } else if (plan->split.distance) { /* for its bits */
        LFV_LAUNCH(task, ccl.local, flat, lfv_tile_grid(&flat));
    }
    if (lfv_objects_can_touch(plan))
        lfv_cuda_owners_queue(task, &s->owners, a);
    else
        lfv_cuda_labeling_queue(task, &ccl, a);
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    const State *s = state;
    LFVBlobsArgs a = s->args;
    LFVGrid words;

    a.plane = lfv_cuda_plane(task, 0, job->src, job->src, 0);
    a.batch = lfv_cuda(task)->batch;
    a.gray = lfv_cuda_selection_queue(task, &s->selection, &a.plane);
    a.words = LFV_DIV_UP(a.gray.x_end - a.gray.x, 32 << a.plane.log2_pixel);
    words = lfv_word_grid(&a);

    queue_trees(task, s, &a);
    if (a.interior)
        LFV_LAUNCH(task, s->drop_at_edge, a, words);
    if (!a.all_are_candidates)
        LFV_LAUNCH(task, s->list_candidates, a, words);
    lfv_cuda_list_select(task, &s->list, a, words.w);
    LFV_LAUNCH(task, s->moments, a, lfv_tile_grid(&a));
    if (a.arenas)
        LFV_LAUNCH(task, s->arenas.find_first_pixels, a, lfv_list_grid(&a));
    lfv_cuda_owners_finish(task, &s->owners, &a);
    if (task->nb_inputs > 1)
        queue_intensity(task, s, &a, &job->src[1], words);
    if (a.traces.first)
        lfv_cuda_tracer_queue(task, &s->tracer, &a, words);
    if (s->runs.first) {
        a.runs = lfv_cuda_submitted_slots(task, s->runs);
        LFV_LAUNCH(task, s->list_runs, a, words);
    }
    if (task->writes_numbers) {
        queue_labels(task, s, &a, job->dst, words.w);
    } else if (task->nb_outputs) {
        LFV_LAUNCH(task, s->ccl.mark_kept, a, words);
        if (a.layer_rows)
            LFV_LAUNCH(task, s->flatten_layers, a, words);
        lfv_cuda_selection_show(task, &s->selection, job, &a.plane, &a.gray, a.roots, a.words);
    }
    lfv_cuda_list_read_back(task, &s->list, &a);
}

static void collect_runs(LFVTask *task, const State *s, const LFVBlobList *list)
{
    const LFVRun *runs = lfv_cuda_collected_slot(task, s->runs);
    LFVRun *listed = ((const LFVBlobsPlan *)task->plan)->listed;

    for (uint32_t i = 0; i < list->kept; i++)
        s->index[(uint32_t)s->list.order[i]] = i;
    for (uint32_t i = 0; i < list->nb_runs; i++) {
        listed[i] = runs[i];
        listed[i].owner = s->index[runs[i].owner];
    }
}

static void collect(LFVTask *task, void *state)
{
    LFVBlobsPlan *plan = task->plan;
    const State *s = state;
    const LFVBlobList *list = lfv_cuda_list_collect(task, &s->list);
    const int64_t spared =
        s->args.traces.first ? lfv_cuda_tracer_collect(task, &s->tracer, &s->list, (int)list->kept)
                             : 0;

    if (s->runs.first && list->nb_runs <= s->args.max_runs)
        collect_runs(task, s, list);
    for (uint32_t i = 0; plan->reads_labels && i < list->kept; i++)
        plan->result.objects[i].id =
            ((const LFVBlobSums *)(list + 1))[(uint32_t)s->list.order[i]].label;
    if (plan->intensities) {
        const LFVIntensity *by_place = lfv_readback_result(task, &s->intensities);

        for (uint32_t i = 0; i < list->kept; i++)
            plan->intensities[i] = by_place[(uint32_t)s->list.order[i]];
    }
    if (s->args.arena_levels.first)
        lfv_cuda_arenas_collect(task, &s->arenas);
    else
        lfv_cuda_selection_collect(&plan->sel, &list->level);
    lfv_blobs_finish(task, (int)list->kept, list->candidates, list->nb_runs, spared);
}

const LFVLauncher lfv_launcher_blobs = { sizeof(State), prepare, queue, collect };
