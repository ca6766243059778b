/*
 * Follows records through the filters that move pictures.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/eval.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"

#include "base/graph.h"
#include "geometry.h"

static int has_text(const AVFilterContext *ctx, const char *option)
{
    return !av_opt_is_set_to_default_by_name(ctx->priv, option, 0);
}

/* The x or y of crop or pad, or NAN if it depends on more than their sizes. */
static double corner_of(const AVFilterContext *ctx, int axis)
{
    static const char *const names[] = { "iw",    "in_w", "ih",    "in_h", "ow",
                                         "out_w", "oh",   "out_h", NULL };
    const AVFilterLink *in = ctx->inputs[0], *out = ctx->outputs[0];
    const double values[] = { in->w, in->w, in->h, in->h, out->w, out->w, out->h, out->h };
    uint8_t *text = NULL;
    double corner = NAN;

    if (av_opt_get(ctx->priv, axis ? "y" : "x", 0, &text) >= 0)
        av_expr_parse_and_eval(&corner, (const char *)text, names, values, NULL, NULL, NULL, NULL,
                               NULL, AV_LOG_TRACE, ctx->priv);
    av_free(text);
    return corner;
}

static LFVMapping crop_or_pad(LFVGeometry *g, const AVFilterContext *ctx)
{
    AVFilterLink *link = ctx->inputs[0];
    const AVPixFmtDescriptor *desc =
        av_pix_fmt_desc_get(ff_lfv_inner_format(link->format, ff_filter_link(link)->hw_frames_ctx));
    const int crops = ff_lfv_has_role(ctx, LFV_CROPS),
              is_exact = crops && ff_lfv_option_of(ctx, "exact");
    LFVMapping m = { 0 };

    for (int i = 0; i < 2; i++) {
        const int in = i ? ctx->inputs[0]->h : ctx->inputs[0]->w,
                  out = i ? ctx->outputs[0]->h : ctx->outputs[0]->w;
        const int grain = is_exact ? 1 : 1 << (i ? desc->log2_chroma_h : desc->log2_chroma_w);
        const double room = FFABS(in - out);
        double corner = corner_of(ctx, i);

        if (isnan(corner)) {
            g->unknown = ctx;
            return LFV_NO_CHANGE;
        }
        /* A place that does not fit is clipped by crop, and replaced with the middle by pad. */
        corner = crops                         ? av_clipd(rint(corner), 0, room)
                 : corner < 0 || corner > room ? room / 2
                                               : corner;
        m.gain[i] = (double)in / out;
        m.offset[i] = floor(corner / grain) * (crops ? -grain : grain) / out;
    }
    return m;
}

static LFVMapping turn(int swaps, int mirrors_x, int mirrors_y)
{
    return (
        LFVMapping){ swaps, { 1 - 2 * mirrors_x, 1 - 2 * mirrors_y }, { mirrors_x, mirrors_y } };
}

static LFVMapping transposition(const AVFilterContext *ctx)
{
    const int direction = (int)ff_lfv_option_of(ctx, "dir");

    /* Only transpose_cuda has the half turn and the flips, 4 to 6. */
    if (direction > 3)
        return turn(0, direction != 6, direction != 5);
    return ctx->inputs[0]->w != ctx->outputs[0]->h ? LFV_NO_CHANGE
                                                   : turn(1, direction & 1, direction >> 1);
}

static int keeps_places(const AVFilterContext *ctx)
{
    const uint64_t harmless = LFV_KEEPS_PLACES | LFV_PASSES_CHANGES | LFV_FIXES_FORMAT |
                              LFV_CONVERTS | LFV_STOCK_UPLOAD | LFV_STOCK_DOWNLOAD;

    if (ff_lfv_has_role(ctx, LFV_WARPS))
        return !has_text(ctx, "matrix") && !has_text(ctx, "distortion");
    if (ff_lfv_base_of(ctx))
        return !ff_lfv_has_role(ctx, LFV_FOLLOWS | LFV_REGISTERS);
    return ctx->filter->flags & AVFILTER_FLAG_METADATA_ONLY || ff_lfv_has_role(ctx, harmless);
}

static LFVMapping change_by(LFVGeometry *g, const AVFilterContext *ctx)
{
    if (ff_lfv_has_role(ctx, LFV_CROPS | LFV_PADS))
        return crop_or_pad(g, ctx);
    if (ff_lfv_has_role(ctx, LFV_TRANSPOSES))
        return transposition(ctx);
    if (ff_lfv_has_role(ctx, LFV_FLIPS_X | LFV_FLIPS_Y))
        return ctx->is_disabled
                   ? LFV_NO_CHANGE
                   : turn(0, ff_lfv_has_role(ctx, LFV_FLIPS_X), ff_lfv_has_role(ctx, LFV_FLIPS_Y));
    if (!keeps_places(ctx))
        g->unknown = ctx;
    return LFV_NO_CHANGE;
}

static const AVFilterContext *before(const AVFilterContext *ctx)
{
    return ctx->nb_inputs && ctx->inputs[0]->type == AVMEDIA_TYPE_VIDEO ? ctx->inputs[0]->src
                                                                        : NULL;
}

/* From the output of a filter, through first inputs, to that of a later one. */
static LFVMapping change_between(LFVGeometry *g, const AVFilterContext *from,
                                 const AVFilterContext *to)
{
    return to == from ? LFV_NO_CHANGE
                      : lfv_mapping_then(change_between(g, from, before(to)), change_by(g, to));
}

static const AVFilterContext *last_in_common(const AVFilterContext *a, const AVFilterContext *b)
{
    for (; a; a = before(a))
        for (const AVFilterContext *other = b; other; other = before(other))
            if (other == a)
                return a;
    return NULL;
}

static int makes_record(const AVFilterContext *ctx, int kind)
{
    static const uint64_t makers[LFV_NB_KINDS] = { [LFV_KIND_CENTROID] = LFV_MEASURES_CENTROID,
                                                   [LFV_KIND_BLOBS] = LFV_MEASURES_BLOBS,
                                                   [LFV_KIND_FLOW] = LFV_MEASURES_FLOW,
                                                   [LFV_KIND_CORNERS] = LFV_MEASURES_CORNERS };

    return ff_lfv_has_role(ctx, makers[kind]);
}

static int is_measured_as(const AVFilterContext *ctx, const AVFilterContext *stop, int kind)
{
    for (; ctx && ctx != stop; ctx = before(ctx))
        if (makes_record(ctx, kind) || (ff_lfv_has_role(ctx, LFV_COPIES_MARKS) &&
                                        is_measured_as(ctx->inputs[1]->src, stop, kind)))
            return 1;
    return 0;
}

/* From the coordinates of a record of this kind, to the output of ctx. */
static LFVMapping change_since(LFVGeometry *g, const AVFilterContext *ctx, int kind)
{
    LFVMapping m;

    if (makes_record(ctx, kind) || !before(ctx))
        return LFV_NO_CHANGE;
    if (ff_lfv_has_role(ctx, LFV_COPIES_MARKS)) {
        const AVFilterContext *marks = ctx->inputs[1]->src,
                              *fork = last_in_common(marks, before(ctx));

        if (is_measured_as(marks, fork, kind) || !is_measured_as(before(ctx), NULL, kind)) {
            m = change_since(g, marks, kind);
            if (!fork)
                return m;
            m = lfv_mapping_then(m, lfv_mapping_inverse(change_between(g, fork, marks)));
            return lfv_mapping_then(m, change_between(g, fork, before(ctx)));
        }
    }
    /* A frame does not say by which input it came, so none of them may have moved it. */
    if (ff_lfv_has_role(ctx, LFV_JOINS_IN_TIME)) {
        for (unsigned i = 0; i < ctx->nb_inputs; i++)
            if (ctx->inputs[i]->type == AVMEDIA_TYPE_VIDEO &&
                lfv_mapping_changes(change_since(g, ctx->inputs[i]->src, kind)))
                g->unknown = ctx;
        return LFV_NO_CHANGE;
    }
    m = change_since(g, before(ctx), kind);
    /* follow moves records into its own coordinates, which is right if they were in its input's. */
    if (ff_lfv_has_role(ctx, LFV_FOLLOWS) && !lfv_mapping_changes(m)) {
        const LFVFollowContext *follow = ctx->priv;

        g->pan = (LFVPoint){ -(double)follow->left / ctx->outputs[0]->w,
                             -(double)follow->top / ctx->outputs[0]->h };
        return m;
    }
    return lfv_mapping_then(m, change_by(g, ctx));
}

int ff_lfv_find_geometry(AVFilterContext *ctx, LFVGeometry *g, int kind)
{
    LFVPoint pan;

    g->pan = (LFVPoint){ 0 };
    g->mapping = change_since(g, before(ctx), kind);
    pan = g->mapping.swaps ? (LFVPoint){ g->pan.y, g->pan.x } : g->pan;
    g->pan = (LFVPoint){ pan.x * g->mapping.gain[0], pan.y * g->mapping.gain[1] };
    if (!g->unknown)
        return 0;
    av_log(ctx, AV_LOG_ERROR,
           "%s may have moved the picture since it was measured, in a way that the records cannot "
           "follow. Measure after it, or put this filter before it.\n",
           g->unknown->filter->name);
    return AVERROR(EINVAL);
}
