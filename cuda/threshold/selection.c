/*
 * The threshold and the region, as kernels take them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "selection.h"

static LFVSpan common_span(const LFVRoi *roi)
{
    LFVSpan common = { 0, roi->has_gaps ? 0 : UINT16_MAX };

    for (int y = roi->y; y < roi->y + roi->h; y++) {
        common.x0 = LFV_MAX(common.x0, roi->spans[y].x0);
        common.x1 = LFV_MIN(common.x1, roi->spans[y].x1);
    }
    return common;
}

void lfv_cuda_selection_prepare(LFVTask *task, LFVCudaSelection *cs, const LFVSelection *sel,
                                LFVFrameMemory level)
{
    cs->sel = sel;
    cs->common = common_span(&sel->roi);
    cs->spans = lfv_cuda_upload(task, sel->roi.spans, task->in->h * sizeof(*sel->roi.spans));
    if (task->result && task->nb_outputs && !task->writes_numbers)
        LFV_FIND_KERNEL(task, cs->show, LFVOutputArgs, output, "show_selection_%s",
                        lfv_gray_name(task));
    if (sel->roi.has_gaps) {
        const LFVBitmap inside = lfv_roi_bitmap(task, &sel->roi);

        cs->inside = lfv_cuda_upload(task, inside.words, inside.size);
    }
    if (sel->method == LFV_THRESHOLD_FIXED || !level.first)
        return;
    cs->level = level;
    lfv_cuda_search_prepare(task, &cs->search, sel, 1);
    LFV_FIND_KERNEL(task, cs->count, LFVHistogramArgs, histogram, "histogram_%s",
                    lfv_gray_name(task));
}

LFVGrid lfv_cuda_reduce_grid(const LFVKernelGray *gray, int threads, int rows)
{
    return (LFVGrid){ LFV_DIV_UP(gray->x_end - gray->x, LFV_REDUCE_W),
                      LFV_DIV_UP(gray->y_end - gray->y, threads / 32 * rows), threads, 0 };
}

static void queue_search(LFVTask *task, const LFVCudaSelection *cs, const LFVKernelPlane *plane,
                         const LFVKernelGray *gray)
{
    LFVGrid grid = lfv_cuda_reduce_grid(gray, LFV_REDUCE_THREADS, LFV_HISTOGRAM_ROWS);
    LFVHistogramArgs args = lfv_cuda_search_args(task, &cs->search, cs->sel, plane, gray);
    const int levels = gray->max_value + 1;

    args.across = grid.w;
    grid.w *= LFV_DIV_UP(levels, LFV_HISTOGRAM_BINS);
    grid.h = LFV_MIN(grid.h, LFV_MAX(LFV_ENOUGH_BLOCKS / grid.w, 1));
    grid.shared = 4 * LFV_MIN(levels, LFV_HISTOGRAM_BINS);
    LFV_LAUNCH(task, cs->count, args, grid);
    /* Such a task is a child, and so has no batches. */
    if (task->in->fmt.stands_for_float)
        LFV_TASK_CU(task, cuMemsetD8Async,
                    args.histogram.first + sizeof(uint32_t) * lfv_missing_level(cs->sel), 0,
                    sizeof(uint32_t), lfv_cuda(task)->device->stream);
    lfv_cuda_search_queue(task, &cs->search, &args, 1);
}

LFVKernelGray lfv_cuda_selection_queue(LFVTask *task, const LFVCudaSelection *cs,
                                       const LFVKernelPlane *plane)
{
    const LFVSelection *sel = cs->sel;
    LFVKernelGray gray = lfv_cuda_gray(&task->in->fmt);

    gray.spans = cs->spans;
    gray.common = cs->common;
    gray.inside = cs->inside;
    gray.bitmap_pitch = lfv_bitmap_pitch(task->in->w);
    gray.level_at = cs->level;
    gray.level = (int)floor(sel->threshold);
    gray.invert = sel->invert;
    gray.weight = sel->weight;
    gray.zero = sel->zero;
    gray.x = (plane->x0 + (sel->roi.x << plane->log2_pixel)) & ~15;
    gray.x_end = plane->x0 + ((sel->roi.x + sel->roi.w) << plane->log2_pixel);
    gray.y = sel->roi.y;
    gray.y_end = sel->roi.y + sel->roi.h;
    if (cs->level.first)
        queue_search(task, cs, plane, &gray);
    return gray;
}

void lfv_cuda_selection_show(LFVTask *task, const LFVCudaSelection *cs, const LFVJob *job,
                             const LFVKernelPlane *plane, const LFVKernelGray *gray,
                             LFVFrameMemory kept, int kept_pitch)
{
    const LFVFormat *fmt = &task->in->fmt;
    LFVOutputArgs args;
    LFVPlaneGrid layers;

    if (!task->nb_outputs)
        return;
    args = (LFVOutputArgs){ .first = *plane,
                            .gray = *gray,
                            .shading = cs->sel->shading,
                            .kept = kept,
                            .kept_pitch = kept_pitch,
                            .log2_w = fmt->plane[1].log2_w,
                            .log2_h = fmt->plane[1].log2_h };
    layers = lfv_grid_begin(task, &args.frame, 0, LFV_POINTWISE_THREADS);
    for (int p = 0; p < fmt->nb_planes; p++) {
        const LFVKernelPlane both = lfv_cuda_plane(task, p, job->dst, job->src, LFV_COLOR_PLANES);

        lfv_grid_add(&layers, &both, LFV_POINTWISE_W, LFV_POINTWISE_H);
    }
    LFV_LAUNCH(task, cs->show, args, layers.grid);
}
