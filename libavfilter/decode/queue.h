/*
 * The parts of a stream on their way from the reader, through the decoders, to the graph. It is all
 * that those threads share.
 *
 *   reader --packets--> | part 3 | part 2 | part 1 | --frames, in order--> graph
 *                           |        |        |
 *                        (waits)  seat 0   seat 2      a seat is a decoder's place here
 *
 * A call sleeps until it can go on. Once the queue is stopped, each returns AVERROR_EXIT.
 * The oldest part may always have one packet and a few frames, so no limit can stall it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_DECODE_QUEUE_H
#define LFV_FILTER_DECODE_QUEUE_H

#include "libavcodec/packet.h"
#include "libavutil/frame.h"

#include "vision/base/error.h"

#define LFV_MAX_JOBS 64

typedef struct LFVQueue LFVQueue;
typedef struct LFVPart LFVPart;

typedef struct LFVQueueLimits {
    int nb_seats;
    int nb_on_gpu;  ///< the first seats have NVDEC, and are preferred, as they leave the CPU to the
                    ///< graph
    int nb_late;    ///< the last of those join only in a long run, and where there is room
    int first_seat; ///< takes the first part
    int64_t packet_bytes; ///< waiting for a decoder
    int64_t frame_bytes;  ///< waiting for the graph
    int64_t seat_bytes;   ///< of those, from one seat
} LFVQueueLimits;

/** What a decoder is told before a part's packets. */
typedef struct LFVPartInfo {
    int is_first;
    int lacks_references; ///< its first pictures may name others that the decoder has not had
    int x264_build;
} LFVPartInfo;

int ff_lfv_queue_create(LFVQueue **queue, const LFVQueueLimits *limits);
void ff_lfv_queue_stop(LFVQueue *queue);

/** No other thread may be using it. */
void ff_lfv_queue_free(LFVQueue **queue);

/* For the reader */

int ff_lfv_queue_add_part(LFVQueue *queue, LFVPart **part, const LFVPartInfo *info);

/** Takes the packet's contents. */
int ff_lfv_queue_put_packet(LFVQueue *queue, LFVPart *part, AVPacket *packet);

/** Says that a part has all its packets. The reader may not touch it again. */
void ff_lfv_queue_close_part(LFVQueue *queue, LFVPart *part);

/**
 * Closes all parts, and says that no more will come.
 * @param status AVERROR_EOF, or the error that err describes
 */
void ff_lfv_queue_end(LFVQueue *queue, int status, const LFVError *err);

/* For a decoder */

int ff_lfv_queue_take_part(LFVQueue *queue, int seat, LFVPartInfo *info);

/** Returns AVERROR_EOF after the part's last packet. */
int ff_lfv_queue_get_packet(LFVQueue *queue, int seat, AVPacket **packet);

/** Waits until there is room for a frame. ff_lfv_queue_put_frame() fills that room. */
int ff_lfv_queue_reserve(LFVQueue *queue, int seat, int64_t bytes);

/** Takes a frame, but keeps it from the graph until it is released. */
int ff_lfv_queue_put_frame(LFVQueue *queue, int seat, AVFrame *frame);

/** Lets the graph have the frames of the seat's part, but for so many of the latest. */
void ff_lfv_queue_release(LFVQueue *queue, int seat, int nb_held);

/**
 * Ends the seat's part. Frames that have not been released are lost.
 * @param status 0, or the error that err describes
 * @param leave  the seat wants no other part; ignored if it is the last
 */
void ff_lfv_queue_finish_part(LFVQueue *queue, int seat, int status, const LFVError *err,
                              int leave);

/* For the graph */

/** Whether ff_lfv_queue_get_frame() is sure to give a frame without waiting. */
int ff_lfv_queue_has_frame(LFVQueue *queue);

/**
 * Gives the next frame. Returns 0, or 1 for one that was still in its decoder when the input
 * failed: frames before it may be missing. Else it returns AVERROR_EOF, or an error that err
 * describes.
 */
int ff_lfv_queue_get_frame(LFVQueue *queue, AVFrame **frame, LFVError *err);

#endif /* LFV_FILTER_DECODE_QUEUE_H */
