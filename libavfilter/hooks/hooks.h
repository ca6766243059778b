/*
 * What the lines of patches/ call in FFmpeg's own files. These are linked even if none of our
 * filters is, so they use nothing else of ours.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_HOOKS_HOOKS_H
#define LFV_FILTER_HOOKS_HOOKS_H

#include "libavutil/pixdesc.h"

#include "libavfilter/avfilter.h"

struct AVFilterFormats;

/* names.c */

/** Whether a filter is one of this project's. */
int ff_lfv_is_ours(const AVFilterContext *ctx);

/** Whether it is one of FFmpeg's own that work on CUDA frames. */
int ff_lfv_is_stock_cuda_filter(const AVFilterContext *ctx);

/* gray.c */

/** Takes gray from the formats that an upload offers, if nothing behind it could use that. */
void ff_lfv_hook_upload_formats(const AVFilterContext *ctx, struct AVFilterFormats *formats);

/* remedies.c */

/** Names the remedy when no converter can join these two links, if one has CUDA frames. */
void ff_lfv_hook_cannot_convert(const AVFilterLink *in, const AVFilterLink *out);

/** Names the remedy when a filter cannot be configured, if its format may be the cause. */
void ff_lfv_hook_cannot_configure(AVFilterContext *ctx);

/** Warns of an option that is valid, but seldom what was meant. */
void ff_lfv_hook_option(void *log, const AVClass *filter, const char *key, const char *value);

/* views.c */

/** The format of a link, or the format inside its CUDA frames. */
const AVPixFmtDescriptor *ff_lfv_hook_layout(AVFilterLink *link);

/** For each link, before the filter behind it is configured. */
int ff_lfv_hook_config_link(AVFilterLink *link);

/** For each CUDA frame that enters a link. It may change the frame. */
int ff_lfv_hook_frame(AVFilterLink *link, AVFrame *frame);

#endif /* LFV_FILTER_HOOKS_HOOKS_H */
