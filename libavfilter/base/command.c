/*
 * Commands. Each is tried on a copy of the options, so that one that is refused changes nothing.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/mem.h"

#include "filter.h"

int ff_lfv_process_command(AVFilterContext *ctx, const char *name, const char *value,
                           char *response, int response_size, int flags)
{
    LFVContext *s = ctx->priv;
    void *trial;
    int ret;

    if (!av_opt_find(s, name, NULL, LFV_RUNTIME, 0))
        return AVERROR(ENOSYS);
    /* Frames in flight are delivered under the options that they came under. */
    if ((ret = ff_lfv_drain(ctx)) < 0) {
        ff_filter_set_ready(ctx, LFV_READY_SOON);
        return s->late_error = ret;
    }
    trial = av_memdup(s, s->size);
    if (!trial)
        return AVERROR(ENOMEM);
    if ((ret = av_opt_copy(trial, s)) >= 0 && (ret = av_opt_set(trial, name, value, 0)) >= 0 &&
        s->task)
        ret = ff_lfv_replan(ctx, trial, s->task->in);
    if (ret >= 0)
        ret = av_opt_copy(s, trial);
    av_opt_free(trial);
    av_free(trial);
    return ret;
}
