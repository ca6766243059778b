/*
 * Launches separable convolution. Its routes give the same bytes:
 *   fused       averages of few taps, in one launch on the tensor cores (mma_fused.cu)
 *   two-pass    averages of any length, on the tensor cores (mma_two_pass.cu)
 *   matrix      few signed taps, in one launch (cuda/filter2d/matrix.cu)
 *   real-fused  few taps on floats, in one launch (real.cu)
 *   direct      other signed taps and GPUs without tensor cores (direct.cu), or floats (real.cu)
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <assert.h>
#include <string.h>

#include "args.h"
#include "vision/convolve/convolve.h"
#include "product.h"
#include "toeplitz.h"
#include "cuda/filter2d/matrix.h"

#define NARROWEST_STRIP LFV_DIRECT_W /* whole tiles of every pass */

/* What a route of two passes asks of its launches. Widths are in samples. */
typedef struct Geometry {
    int rows_w;
    int columns_w, columns_h;
    int columns_shared;
    int mid_sample; ///< bytes
} Geometry;

typedef struct Scale {
    const struct Route *route;
    int precision;    ///< an LFVPrecision
    int real_tile;    ///< the bytes of shared memory that real-fused would need
    int across, down; ///< the k-steps of the fused kernel
    int limbs;        ///< of the taps, on the tensor cores
    int strip;        ///< samples of each row that go through both passes at once
    Geometry geometry;
    int reach[LFV_MAX_PLANES];
    struct LFVFusedOutput output[LFV_MAX_PLANES]; ///< but for dst
    LFVPassPlane pass[LFV_MAX_PLANES];            ///< mid is an offset
    LFV_KERNEL(LFVFusedArgs) fused;
    LFV_KERNEL(LFVPassArgs) rows, columns; ///< columns does both passes of real-fused
    LFVCudaMatrix matrix;
} Scale;

typedef struct State {
    Scale scale[LFV_MAX_OUTPUTS];
    CUdeviceptr mid;
    LFVImage coarsest;
} State;

typedef struct Route {
    int (*suits)(const LFVTask *task, const Scale *scale, const LFVSeparableTaps *taps);
    /** Returns the bytes of mid. */
    size_t (*prepare)(LFVTask *task, Scale *scale, const LFVSeparableTaps *taps);
    /** Blurs one or more of the scales that are left, and returns their number. */
    int (*queue)(LFVTask *task, Scale *scale, const LFVImage *dst, const LFVJob *job, int left);
} Route;

#define FOR_EACH_PLANE(task, p)                         \
    for (int p = 0; p < (task)->in->fmt.nb_planes; p++) \
        if (lfv_channels(&(task)->in->fmt, p, ((const LFVConvolvePlan *)(task)->plan)->planes))

static int real_tile_pitch(const LFVSeparableTaps *taps)
{
    return LFV_ALIGN(4 * (LFV_DIRECT_COLUMNS_W + taps->row.count + 3), 16);
}

/* With the rows that are read for the taps' padding. */
static int real_tile_size(const LFVSeparableTaps *taps, int rows)
{
    return real_tile_pitch(taps) * (rows + LFV_ALIGN(taps->column.count, 4));
}

/* All planes of a frame take the route that the most demanding of them needs. */
static void find_demands(const LFVTask *task, Scale *scale, const LFVSeparableTaps *taps)
{
    /* The least that the format allows, which stands if no plane is filtered. */
    int precision = lfv_is_float(&task->in->fmt) ? LFV_PRECISION_FLOAT : LFV_PRECISION_16;
    const int bytes = task->in->fmt.bytes;
    int reach = 0, reach_down = 0, real_tile = 0;

    FOR_EACH_PLANE (task, p) {
        int across = lfv_taps_reach(&taps[p].row) * task->in->fmt.plane[p].channels;

        scale->reach[p] = across * bytes;
        precision = LFV_MAX(precision, taps[p].precision);
        reach_down = LFV_MAX(reach_down, lfv_taps_reach(&taps[p].column));
        reach = LFV_MAX(reach, LFV_MAX(across, reach_down));
        real_tile = LFV_MAX(real_tile, real_tile_size(&taps[p], LFV_DIRECT_COLUMNS_H));
    }
    scale->across = LFV_DIV_UP(reach + 8, 16);
    scale->down =
        bytes == 1 && scale->across == 2 && reach_down <= LFV_FUSED_REACH(1) ? 1 : scale->across;
    scale->limbs = precision == LFV_PRECISION_24 ? 3 : 2;
    scale->precision = precision;
    scale->real_tile = real_tile;
}

static int suits_matrix(const LFVTask *task, const Scale *scale, const LFVSeparableTaps *taps)
{
    LFVFilter2dPlan product = { 0 };

    /* separable gives the same taps to all planes. */
    return task->op == &lfv_op_separable && !lfv_cuda(task)->device->variant.two_pass &&
           lfv_outer_product(&product, taps);
}

static int suits_real_fused(const LFVTask *task, const Scale *scale, const LFVSeparableTaps *taps)
{
    return scale->precision == LFV_PRECISION_FLOAT && scale->real_tile <= LFV_MAX_SHARED &&
           !lfv_cuda(task)->device->variant.two_pass;
}

static int suits_two_pass(const LFVTask *task, const Scale *scale, const LFVSeparableTaps *taps)
{
    const LFVDevice *dev = lfv_cuda(task)->device;

    /* Bytes need three limbs only for the oddest of taps, so there is no kernel for that. */
    return scale->precision <= LFV_PRECISION_24 && scale->limbs <= task->in->fmt.bytes + 1 &&
           lfv_device_may_use_mma(dev);
}

static int suits_fused(const LFVTask *task, const Scale *scale, const LFVSeparableTaps *taps)
{
    const int bytes = task->in->fmt.bytes;

    return suits_two_pass(task, scale, taps) &&
           (bytes > 1 || scale->precision <= LFV_PRECISION_16) &&
           scale->across <= LFV_FUSED_K_STEPS + 1 - bytes &&
           !lfv_cuda(task)->device->variant.two_pass;
}

static size_t prepare_matrix(LFVTask *task, Scale *scale, const LFVSeparableTaps *taps)
{
    LFVFilter2dPlan product = { 0 };

    lfv_outer_product(&product, taps);
    lfv_cuda_matrix_prepare(task, &scale->matrix, &product);
    return 0;
}

static size_t prepare_fused(LFVTask *task, Scale *scale, const LFVSeparableTaps *taps)
{
    /* Only that kernel has sums of more than 32 bits. */
    if (scale->precision > LFV_PRECISION_16)
        scale->limbs = 3;
    assert(scale->across <= LFV_FUSED_K_STEPS);
    LFV_FIND_KERNEL(task, scale->fused, LFVFusedArgs, mma_fused, "mma_fused_%s_limbs%d_k%dx%d",
                    lfv_type_name(&task->in->fmt), scale->limbs, scale->across, scale->down);
    FOR_EACH_PLANE (task, p) {
        LFVToeplitz across = { 0, task->in->fmt.plane[p].channels, LFV_FUSED_REACH(scale->across),
                               scale->across, scale->limbs };
        LFVToeplitz down = { 1, 1, LFV_FUSED_REACH(scale->down), scale->down, scale->limbs };
        uint8_t fragments[6 * LFV_FUSED_K_STEPS * LFV_FRAGMENT_BYTES], *end;

        end = lfv_toeplitz_fragments(fragments, &taps[p].row, &across);
        end = lfv_toeplitz_fragments(end, &taps[p].column, &down);
        scale->output[p] =
            (struct LFVFusedOutput){ .taps = lfv_cuda_upload(task, fragments, end - fragments),
                                     .row_shift = taps[p].row.shift,
                                     .column_shift = taps[p].column.shift };
    }
    return 0;
}

/* data is the taps in the form that the kernel reads. */
static LFVPassTaps upload_taps(LFVTask *task, const LFVTaps *taps, const void *data, size_t size)
{
    return (LFVPassTaps){ .taps = lfv_cuda_upload(task, data, size),
                          .round = taps->round,
                          .bias = taps->bias,
                          .count = taps->count,
                          .anchor = taps->anchor,
                          .shift = taps->shift };
}

static LFVPassTaps upload_toeplitz(LFVTask *task, const LFVTaps *taps, LFVToeplitz matrix)
{
    LFVPassTaps out = { 0 };
    uint8_t *fragments;

    matrix.k_steps =
        LFV_DIV_UP(matrix.before + 16 + (taps->count - 1 - taps->anchor) * matrix.step, 32);
    fragments = lfv_task_alloc(task, matrix.k_steps * matrix.limbs, LFV_FRAGMENT_BYTES);
    if (fragments)
        out = upload_taps(task, taps, fragments,
                          lfv_toeplitz_fragments(fragments, taps, &matrix) - fragments);
    out.k_steps = matrix.k_steps;
    return out;
}

/* Returns the bytes of mid. */
static size_t lay_out_mid(const LFVTask *task, Scale *scale)
{
    size_t size = 0;

    FOR_EACH_PLANE (task, p) {
        LFVPassPlane *pass = &scale->pass[p];

        pass->mid = size;
        pass->mid_pitch = LFV_MIN(pass->mid_pitch, scale->strip);
        size += (size_t)scale->geometry.mid_sample * pass->mid_pitch * pass->mid_rows;
    }
    return size;
}

/* mid holds the vertical border too, which would dwarf a flat picture. So that goes in strips. */
static size_t choose_strip(const LFVTask *task, Scale *scale)
{
    LFVImage frame;
    size_t budget =
        5 * lfv_image_layout(&frame, &task->in->fmt, task->in->w, task->in->h, NULL) + (16 << 20);
    size_t size;

    scale->strip = lfv_cuda(task)->device->variant.strips ? NARROWEST_STRIP : 8 * LFV_MAX_SIDE;
    while ((size = lay_out_mid(task, scale)) > budget && scale->strip > NARROWEST_STRIP)
        scale->strip /= 2;
    return size;
}

static size_t prepare_two_pass(LFVTask *task, Scale *scale, const LFVSeparableTaps *taps)
{
    const char *type = lfv_type_name(&task->in->fmt);
    int bytes = task->in->fmt.bytes, limbs = scale->limbs, k_steps = 0;

    LFV_FIND_KERNEL(task, scale->rows, LFVPassArgs, mma_two_pass, "mma_rows_%s_limbs%d", type,
                    limbs);
    LFV_FIND_KERNEL(task, scale->columns, LFVPassArgs, mma_two_pass, "mma_columns_%s_limbs%d", type,
                    limbs);
    FOR_EACH_PLANE (task, p) {
        const LFVSeparableTaps *both = &taps[p];
        LFVPassPlane *pass = &scale->pass[p];
        LFVExtent e = lfv_task_extent(task, p);
        int step = task->in->fmt.plane[p].channels, before = LFV_ALIGN(both->row.anchor * step, 16);

        pass->row = upload_toeplitz(
            task, &both->row, (LFVToeplitz){ .limbs = limbs, .step = step, .before = before });
        pass->column = upload_toeplitz(
            task, &both->column,
            (LFVToeplitz){ .limbs = limbs, .down = 1, .step = 1, .before = both->column.anchor });
        pass->mid_pitch = LFV_ALIGN(e.samples + LFV_SLACK, LFV_MMA_W);
        pass->tile_pitch = LFV_MMA_PITCH * bytes;
        pass->tile_rows = LFV_MMA_H;
        pass->mid_rows = LFV_ALIGN(e.h + 32 * pass->column.k_steps - 16, LFV_MMA_H);
        k_steps = LFV_MAX(k_steps, LFV_MIN(pass->column.k_steps, LFV_MMA_SEGMENT));
    }
    scale->geometry = (Geometry){
        .rows_w = LFV_MMA_W,
        .columns_w = LFV_MMA_COLUMNS_W,
        .columns_h = LFV_MMA_COLUMNS_H,
        .columns_shared = 2 * LFV_MMA_GROUPS(k_steps) * limbs * LFV_MMA_CELL,
        .mid_sample = limbs,
    };
    return choose_strip(task, scale);
}

/* In whole groups of four, of which the first starts with skew zeros. */
static LFVPassTaps upload_padded(LFVTask *task, const LFVTaps *taps, size_t tap_size, int skew)
{
    const int count = LFV_ALIGN(skew + taps->count, 4);
    uint8_t *padded = lfv_task_alloc(task, count, tap_size);

    if (padded)
        memcpy(padded + skew * tap_size, taps->tap, taps->count * tap_size);
    return upload_taps(task, taps, padded, count * tap_size);
}

static void upload_plain_taps(LFVTask *task, LFVPassPlane *pass, const LFVSeparableTaps *both)
{
    const size_t tap_size = lfv_tap_size(both->precision);
    const int skew = lfv_is_float(&task->in->fmt) ? LFV_REAL_SKEW(both->row.anchor) : 0;

    pass->row = upload_padded(task, &both->row, tap_size, skew);
    pass->column = upload_padded(task, &both->column, tap_size, 0);
}

static size_t prepare_real_fused(LFVTask *task, Scale *scale, const LFVSeparableTaps *taps)
{
    LFV_FIND_KERNEL(task, scale->columns, LFVPassArgs, real, "real_fused");
    FOR_EACH_PLANE (task, p) {
        LFVPassPlane *pass = &scale->pass[p];
        Geometry *g = &scale->geometry;

        upload_plain_taps(task, pass, &taps[p]);
        /* A taller tile has less halo for its size. */
        pass->fused_rows = 2 * LFV_DIRECT_COLUMNS_H;
        if (real_tile_size(&taps[p], pass->fused_rows) > LFV_MAX_SHARED)
            pass->fused_rows /= 2;
        pass->tile_pitch = real_tile_pitch(&taps[p]);
        pass->tile_rows = LFV_ALIGN(pass->fused_rows + taps[p].column.count - 1, 4);
        g->columns_shared = LFV_MAX(g->columns_shared, real_tile_size(&taps[p], pass->fused_rows));
    }
    return 0;
}

static size_t prepare_direct(LFVTask *task, Scale *scale, const LFVSeparableTaps *taps)
{
    const char *type =
        taps->precision == LFV_PRECISION_DOUBLE ? "f64" : lfv_type_name(&task->in->fmt);
    int bytes = task->in->fmt.bytes;

    if (lfv_is_float(&task->in->fmt)) {
        LFV_FIND_KERNEL(task, scale->rows, LFVPassArgs, real, "real_rows_%s", type);
        LFV_FIND_KERNEL(task, scale->columns, LFVPassArgs, real, "real_columns_%s", type);
    } else {
        LFV_FIND_KERNEL(task, scale->rows, LFVPassArgs, direct, "direct_rows_%s", type);
        LFV_FIND_KERNEL(task, scale->columns, LFVPassArgs, direct, "direct_columns_%s", type);
    }
    FOR_EACH_PLANE (task, p) {
        const LFVSeparableTaps *both = &taps[p];
        LFVPassPlane *pass = &scale->pass[p];
        LFVExtent e = lfv_task_extent(task, p);

        upload_plain_taps(task, pass, both);
        pass->mid_pitch = LFV_ALIGN(e.samples + LFV_SLACK, 32);
        pass->tile_pitch = LFV_ALIGN(LFV_DIRECT_W * bytes + both->row.count * e.pixel + 16, 16);
        pass->tile_rows = 16 * pass->tile_pitch <= LFV_MAX_SHARED / 2 ? 16 : 4;
        pass->mid_rows =
            LFV_ALIGN(LFV_ALIGN(e.h, 4) + LFV_ALIGN(both->column.count, 4) - 1, pass->tile_rows);
    }
    scale->geometry = (Geometry){
        .rows_w = LFV_DIRECT_W,
        .columns_w = LFV_DIRECT_COLUMNS_W,
        .columns_h = LFV_DIRECT_COLUMNS_H,
        .mid_sample = 4,
    };
    return choose_strip(task, scale);
}

static int can_share_launch(const LFVTask *task, const Scale *scale, const LFVImage *dst, int i)
{
    int same =
        scale[i].route == scale[0].route && scale[i].fused.function == scale[0].fused.function;

    FOR_EACH_PLANE (task, p)
        same &= dst[i].pitch[p] == dst[0].pitch[p] &&
                !(((uintptr_t)dst[i].data[p] ^ (uintptr_t)dst[0].data[p]) & 15);
    return same;
}

static int queue_matrix(LFVTask *task, Scale *scale, const LFVImage *dst, const LFVJob *job,
                        int left)
{
    const LFVConvolvePlan *plan = task->plan;

    lfv_cuda_matrix_queue(task, &scale->matrix, job, plan->border, plan->planes);
    return 1;
}

/* Blurs as many of the next scales as can share one tile. */
static int queue_fused(LFVTask *task, Scale *scale, const LFVImage *dst, const LFVJob *job,
                       int left)
{
    const LFVConvolvePlan *plan = task->plan;
    LFVFusedArgs args = { .nb_outputs = 1 };
    LFVPlaneGrid layers = lfv_grid_begin(task, &args.frame, plan->border, LFV_FUSED_THREADS);

    while (args.nb_outputs < left && can_share_launch(task, scale, dst, args.nb_outputs))
        args.nb_outputs++;
    FOR_EACH_PLANE (task, p) {
        LFVKernelPlane plane = lfv_cuda_plane(task, p, dst, job->src, plan->planes);
        int layer = lfv_grid_add(&layers, &plane, LFV_FUSED_W * task->in->fmt.bytes,
                                 LFV_FUSED_H(task->in->fmt.bytes, scale->down));

        for (int i = 0; i < args.nb_outputs; i++) {
            args.reach[layer] = LFV_MAX(args.reach[layer], scale[i].reach[p]);
            args.output[i][layer] = scale[i].output[p];
            args.output[i][layer].dst = (uintptr_t)dst[i].data[p] - plane.x0;
        }
    }
    layers.grid.shared = LFV_FUSED_TILE(task->in->fmt.bytes, scale->across, scale->down);
    if (LFV_FUSED_STAGED(task->in->fmt.bytes, scale->down))
        layers.grid.shared += LFV_FUSED_STAGE_PITCH * LFV_FUSED_H(1, 1);
    LFV_LAUNCH(task, scale->fused, args, layers.grid);
    return args.nb_outputs;
}

static int queue_real_fused(LFVTask *task, Scale *scale, const LFVImage *dst, const LFVJob *job,
                            int left)
{
    const LFVConvolvePlan *plan = task->plan;
    LFVPassArgs args = { 0 };
    LFVPlaneGrid layers = lfv_grid_begin(task, &args.frame, plan->border, LFV_PASS_THREADS);

    FOR_EACH_PLANE (task, p) {
        LFVKernelPlane plane = lfv_cuda_plane(task, p, dst, job->src, plan->planes);

        args.pass[lfv_grid_add(&layers, &plane, 4 * LFV_DIRECT_COLUMNS_W,
                               scale->pass[p].fused_rows)] = scale->pass[p];
    }
    layers.grid.shared = scale->geometry.columns_shared;
    LFV_LAUNCH(task, scale->columns, args, layers.grid);
    return 1;
}

static int queue_passes(LFVTask *task, Scale *scale, const LFVImage *dst, const LFVJob *job,
                        int left)
{
    const State *s = lfv_cuda(task)->state;
    const LFVConvolvePlan *plan = task->plan;
    const Geometry *g = &scale->geometry;
    int bytes = task->in->fmt.bytes, widest = 0;
    LFVPassArgs first = { 0 }, second = { 0 };
    LFVPlaneGrid rows = lfv_grid_begin(task, &first.frame, plan->border, LFV_PASS_THREADS);
    LFVPlaneGrid columns = lfv_grid_begin(task, &second.frame, plan->border, LFV_PASS_THREADS);

    FOR_EACH_PLANE (task, p) {
        LFVKernelPlane plane = lfv_cuda_plane(task, p, dst, job->src, plan->planes);
        LFVPassPlane pass = scale->pass[p];
        int layer =
            lfv_grid_add_rows(&rows, &plane, bytes * g->rows_w, pass.tile_rows, pass.mid_rows);

        lfv_grid_add(&columns, &plane, bytes * g->columns_w, g->columns_h);
        rows.grid.shared = LFV_MAX(rows.grid.shared, pass.tile_pitch * pass.tile_rows);
        widest = LFV_MAX(widest, plane.x1 / bytes);
        pass.mid += s->mid;
        first.pass[layer] = second.pass[layer] = pass;
    }
    rows.grid.w = LFV_MIN(rows.grid.w, scale->strip / g->rows_w);
    columns.grid.w = LFV_MIN(columns.grid.w, scale->strip / g->columns_w);
    columns.grid.shared = g->columns_shared;
    for (int x = 0; x < widest; x += scale->strip) {
        first.strip = second.strip = x;
        LFV_LAUNCH(task, scale->rows, first, rows.grid);
        LFV_LAUNCH(task, scale->columns, second, columns.grid);
    }
    return 1;
}

/* A scale takes the first that suits it. The last takes anything. */
static const Route routes[] = {
    { suits_matrix, prepare_matrix, queue_matrix },
    { suits_real_fused, prepare_real_fused, queue_real_fused },
    { suits_fused, prepare_fused, queue_fused },
    { suits_two_pass, prepare_two_pass, queue_passes },
    { NULL, prepare_direct, queue_passes },
};

/* Returns the bytes of mid. */
static size_t prepare_scale(LFVTask *task, Scale *scale, const LFVSeparableTaps *taps)
{
    find_demands(task, scale, taps);
    scale->route = routes;
    while (scale->route->suits && !scale->route->suits(task, scale, taps))
        scale->route++;
    return scale->route->prepare(task, scale, taps);
}

static void prepare(LFVTask *task, void *state)
{
    const LFVConvolvePlan *plan = task->plan;
    State *s = state;
    size_t largest = 0;

    for (int i = 0; i < plan->nb_scales; i++) {
        size_t size = prepare_scale(task, &s->scale[i], plan->taps[i]);

        largest = LFV_MAX(largest, size);
    }
    s->mid = lfv_cuda_alloc(task, largest);
    if (plan->dog)
        lfv_cuda_alloc_image(task, &s->coarsest, task->in);
    if (plan->nb_scales == 1 && s->scale->route->queue != queue_passes)
        lfv_cuda_take_batches(task);
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    const LFVConvolvePlan *plan = task->plan;
    State *s = state;
    LFVImage dst[LFV_MAX_OUTPUTS];

    for (int i = 0; i < plan->nb_scales; i++)
        dst[i] = i < task->nb_outputs ? job->dst[i] : lfv_cuda_align(task, &s->coarsest, job->src);
    for (int i = 0; i < plan->nb_scales;)
        i += s->scale[i].route->queue(task, &s->scale[i], &dst[i], job, plan->nb_scales - i);
    for (int i = 0; i < task->nb_outputs; i++) {
        if (plan->dog)
            lfv_dog_step(plan, &dst[i], &dst[i + 1], i);
        lfv_cuda_copy_others(task, &dst[i], job->src, plan->planes);
    }
}

const LFVLauncher lfv_launcher_convolve = {
    .state_size = sizeof(State), .prepare = prepare, .queue = queue, .takes_planar_rgb = 1
};
