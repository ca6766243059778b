/*
 * decode and decode_cuda. A reader thread cuts the input into parts, a decoder on each of several
 * threads takes whole parts, and the filter hands on their frames in order.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_DECODE_DECODE_H
#define LFV_FILTER_DECODE_DECODE_H

#include "libavcodec/avcodec.h"

#include "libavcodec/lavfi-vision/assumed_time.h"
#include "transfer/transfer.h"
#include "input.h"
#include "queue.h"

enum LFVDecoderChoice {
    LFV_DECODER_AUTO,
    LFV_DECODER_GPU,
    LFV_DECODER_CPU,
};

/** What all decoders of a filter share. Nothing in it changes while they run. */
typedef struct LFVDecodeSetup {
    AVFilterContext *ctx;
    const LFVInputOptions *options;
    const LFVStreamInfo *stream;
    LFVFramePools *pools; ///< NULL unless the frames are to be CUDA frames
    int autorotate;
    int jobs, sessions; ///< at most; 0 is automatic
    int choice;         ///< an LFVDecoderChoice
    int64_t memory;     ///< 0 is automatic

    /* Set by ff_lfv_plan_jobs(). */
    LFVQueueLimits limits;
    int threads;       ///< of each software decoder
    int nvdec_threads; ///< of each decoder that drives NVDEC
    int frame_threads; ///< whether those threads may each work on a frame of their own
    int batch;         ///< frames that a decoder hands over at once
    int spare_frames;  ///< that the graph may be given at once
} LFVDecodeSetup;

/* nvdec.c */

/** The NVDEC engines that may decode the stream, if its pictures are of this format and size. */
int ff_lfv_nvdec_engines(const LFVDecodeSetup *setup, LFVDevice *device, enum AVPixelFormat pix_fmt,
                         int w, int h);

/** FFmpeg's decoder that drives NVDEC for the stream, or NULL. */
const AVCodec *ff_lfv_nvdec_codec(const LFVDecodeSetup *setup);

/**
 * Replaces one of NVDEC's surfaces by a frame of our own, in the software decoder's format.
 * @param task is kept for the next call
 */
int ff_lfv_nvdec_copy(LFVUploader *up, LFVTask **task, AVFrame **frame, enum AVPixelFormat pix_fmt);

/* memory.c */

typedef struct LFVFreeMemory {
    int64_t bytes;
    int64_t addresses; ///< what RLIMIT_AS leaves, in which memory counts even if it is not used
} LFVFreeMemory;

/** @param root the folder that /proc and /sys are in; "" for the real ones */
LFVFreeMemory ff_lfv_free_memory(const char *root);

/* jobs.c */

/** Whether the codec's decoder gives right results when it works on several frames at once. */
int ff_lfv_trusts_frame_threads(const AVCodecParameters *par);

/** Chooses the decoders, and shares out the memory. */
int ff_lfv_plan_jobs(LFVDecodeSetup *setup);

/* upright.c */

/** Adds the margins that the container hides to a frame's crop fields. */
void ff_lfv_add_container_crop(AVFrame *frame, const AVCodecParameters *par);

/** Turns a frame as its display matrix says. The result may be a software frame. */
int ff_lfv_turn_upright(LFVStockChain *chain, LFVUploader *up, AVFrame **frame);

/* stored.c */

/** It starts as zeros. */
typedef struct LFVStoredReader {
    char *url;
    AVIOContext *file;
    AVBufferPool *pool;
} LFVStoredReader;

/**
 * If a packet of rawvideo only tells where its picture is, reads that into it.
 * @param staging has the memory for a picture that is to go to the GPU; or NULL
 */
int ff_lfv_stored_read(LFVStoredReader *reader, LFVStaging *staging, AVPacket *packet,
                       LFVError *err);
void ff_lfv_stored_uninit(LFVStoredReader *reader);

/* decoder.c */

/** Decodes the parts that come to a seat, until the queue is stopped. */
void ff_lfv_decode_parts(const LFVDecodeSetup *setup, LFVQueue *queue, int seat);

/* timing.c */

typedef struct LFVTimeOrder {
    int has_begun;
    int64_t last;
    int64_t faults; ///< how often the times have failed to rise
} LFVTimeOrder;

/** What the timestamp of a frame depends on, of those before it. It starts as zeros. */
typedef struct LFVFrameClock {
    int64_t nb_frames;
    int64_t pts, duration; ///< of the last frame
    LFVTimeOrder by_pts, by_dts;
} LFVFrameClock;

/** Sets the timestamp of a decoded frame. Returns 0 if one may be missing before it. */
int ff_lfv_clock_stamp(LFVFrameClock *clock, const LFVStreamInfo *stream, AVFrame *frame);

/**
 * Gives a stamped frame its time at the rate that the user has stated. Without one, it notes in
 * the frame's metadata where its time is only assumed, and then returns 1.
 */
int ff_lfv_clock_restamp(const LFVFrameClock *clock, const LFVStreamInfo *stream,
                         const LFVInputOptions *options, AVFrame *frame);

/* pipeline.c */

typedef struct LFVPipeline LFVPipeline;

/** Opens the input, and starts the threads. The pipeline must be freed even if this fails. */
int ff_lfv_pipeline_start(LFVPipeline **pipeline, const LFVDecodeSetup *setup);
void ff_lfv_pipeline_free(LFVPipeline **pipeline);

const LFVStreamInfo *ff_lfv_pipeline_stream(const LFVPipeline *pipeline);

/** How many frames the graph may be given at once, within the limit on memory. */
int ff_lfv_pipeline_spare_frames(const LFVPipeline *pipeline);

/** Whether there is a next frame. It waits for that of a file, but not for that of a live input. */
int ff_lfv_pipeline_has_frame(LFVPipeline *pipeline);

/** Waits for the next frame. Returns AVERROR_EOF at the end, and logs any other error. */
int ff_lfv_pipeline_get_frame(LFVPipeline *pipeline, AVFrame **frame);

#endif /* LFV_FILTER_DECODE_DECODE_H */
