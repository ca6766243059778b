/*
 * Starts and stops the threads, and takes their frames in order.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/mem.h"

#include "decode.h"
#include "reader.h"

/** The reader, or a decoder. */
typedef struct Thread {
    LFVPipeline *pipeline;
    int seat; ///< -1 for the reader
    pthread_t id;
} Thread;

struct LFVPipeline {
    LFVDecodeSetup setup;
    LFVInput input;
    LFVQueue *queue;
    Thread thread[1 + LFV_MAX_JOBS];
    int nb_threads;

    LFVFrameClock clock;
    int64_t nb_frames; ///< that the graph has had
    int status;        ///< once the graph knows that there are no more

    /* What the graph gets next, if that is known: a frame, or the end or an error. */
    AVFrame *next;
    int next_status;
    LFVError error;
};

static void *run_thread(void *arg)
{
    const Thread *thread = arg;
    LFVPipeline *p = thread->pipeline;

    if (thread->seat < 0)
        ff_lfv_read_parts(&p->input, p->queue, p->setup.limits.nb_seats > 1);
    else
        ff_lfv_decode_parts(&p->setup, p->queue, thread->seat);
    return NULL;
}

int ff_lfv_pipeline_start(LFVPipeline **pipeline, const LFVDecodeSetup *setup)
{
    LFVPipeline *p = *pipeline = av_mallocz(sizeof(*p));
    int ret;

    if (!p)
        return AVERROR(ENOMEM);
    p->setup = *setup;
    p->setup.stream = &p->input.info;
    p->input.log = setup->ctx;
    p->input.options = setup->options;
    p->input.may_point = 1;
    if ((ret = ff_lfv_input_open(&p->input)) < 0 || (ret = ff_lfv_plan_jobs(&p->setup)) < 0 ||
        (ret = ff_lfv_queue_create(&p->queue, &p->setup.limits)) < 0)
        return ret;
    for (; p->nb_threads <= p->setup.limits.nb_seats; p->nb_threads++) {
        Thread *thread = &p->thread[p->nb_threads];

        *thread = (Thread){ .pipeline = p, .seat = p->nb_threads - 1 };
        if ((ret = AVERROR(pthread_create(&thread->id, NULL, run_thread, thread))) < 0) {
            av_log(setup->ctx, AV_LOG_ERROR, "Cannot start a thread: %s.\n", av_err2str(ret));
            return ret;
        }
    }
    return 0;
}

static void stop(LFVPipeline *p)
{
    atomic_store(&p->input.interrupted, 1);
    if (p->queue)
        ff_lfv_queue_stop(p->queue);
}

void ff_lfv_pipeline_free(LFVPipeline **pipeline)
{
    LFVPipeline *p = *pipeline;

    if (!p)
        return;
    stop(p);
    for (int i = 0; i < p->nb_threads; i++)
        pthread_join(p->thread[i].id, NULL);
    if (p->nb_frames && (!p->status || p->input.was_signalled))
        av_log(p->setup.ctx, AV_LOG_INFO,
               "Stopped after %" PRId64 " frames, before the end of the input.\n", p->nb_frames);
    av_frame_free(&p->next);
    ff_lfv_queue_free(&p->queue);
    ff_lfv_input_close(&p->input);
    av_freep(pipeline);
}

const LFVStreamInfo *ff_lfv_pipeline_stream(const LFVPipeline *p)
{
    return &p->input.info;
}

int ff_lfv_pipeline_spare_frames(const LFVPipeline *p)
{
    return p->setup.spare_frames;
}

/* Half a tick earlier still counts, as a time that is typed is rounded. */
static int is_from(const AVFrame *frame, int64_t time)
{
    return frame->pts >= av_rescale_q(time, AV_TIME_BASE_Q, frame->time_base);
}

static int next_frame(LFVPipeline *p, AVFrame **frame, LFVError *err)
{
    const LFVInputOptions *o = p->setup.options;
    int has_gap = 0, ret;

    while ((ret = ff_lfv_queue_get_frame(p->queue, frame, err)) >= 0) {
        /* A frame after one that a fault has taken would get the other's number. */
        has_gap |= !ff_lfv_clock_stamp(&p->clock, &p->input.info, *frame) && ret > 0;
        if ((ret = ff_lfv_clock_restamp(&p->clock, &p->input.info, o, *frame)) < 0 ||
            (o->keyframes && av_dict_set_int(&(*frame)->metadata, "lavfi.decode.frames",
                                             p->input.info.nb_frames, 0) < 0)) {
            av_frame_free(frame);
            return lfv_fail(err, ENOMEM, "Out of memory");
        }
        if (ret && p->clock.nb_frames == 2)
            av_log(
                p->setup.ctx, AV_LOG_INFO,
                "The input states no frame rate, so %d a second is assumed. The option rate gives "
                "the true one.\n",
                LFV_ASSUMED_RATE);
        if (o->duration && is_from(*frame, o->start + o->duration)) {
            av_frame_free(frame);
            return AVERROR_EOF;
        }
        if (!has_gap && (!o->start || is_from(*frame, o->start)))
            return 0;
        av_frame_free(frame);
    }
    return ret;
}

static int look_ahead(LFVPipeline *p)
{
    if (!p->next && p->next_status >= 0)
        p->next_status = next_frame(p, &p->next, &p->error);
    return p->next_status;
}

int ff_lfv_pipeline_has_frame(LFVPipeline *p)
{
    return (!p->input.info.live || ff_lfv_queue_has_frame(p->queue)) && look_ahead(p) >= 0;
}

int ff_lfv_pipeline_get_frame(LFVPipeline *p, AVFrame **frame)
{
    const char *name = p->setup.options->filename;

    if (p->status < 0)
        return p->status;
    if ((p->status = look_ahead(p)) >= 0) {
        *frame = p->next;
        p->next = NULL;
        p->nb_frames++;
        return 0;
    }
    stop(p);
    if (p->status != AVERROR_EOF) {
        av_log(p->setup.ctx, AV_LOG_ERROR,
               "%s. All after the first %" PRId64 " frames of '%s' is lost.\n", p->error.text,
               p->nb_frames, name);
    } else if (!p->nb_frames) {
        av_log(p->setup.ctx, AV_LOG_ERROR, "'%s' has no %sframe%s.\n", name,
               p->setup.options->keyframes ? "key" : "",
               p->setup.options->start ? " from that start on" : " that can be decoded");
        p->status = AVERROR_INVALIDDATA;
    }
    return p->status;
}
