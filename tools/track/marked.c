/*
 * The marked video is for the eye, so its encoder is set for speed.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <pthread.h>

#include <libavformat/avformat.h>
#include <libavutil/cpu.h>
#include <libavutil/opt.h>
#include <libavutil/threadmessage.h>

#include "graph.h"
#include "marked.h"
#include "text.h"

#define QUEUE_LENGTH    16
#define H264_QUANTIZER  26
#define MPEG4_QUANTIZER 3
#define MPEG4_THREADS   16
/* MPEG-4 takes no finer time base. */
#define TICKS_A_SECOND 60000

struct MarkedFile {
    char *path;
    AVRational time_base, frame_rate;
    AVThreadMessageQueue *queue;
    pthread_t thread;

    /* The thread's. */
    AVFormatContext *file;
    AVCodecContext *encoder;
    AVPacket *packet;
    int64_t first_time, next_tick, duration;
    char *failure;
};

static int open_encoder(MarkedFile *v, const AVFrame *frame)
{
    const AVCodec *x264 = avcodec_find_encoder_by_name("libx264");
    AVCodecContext *encoder = v->encoder =
        encoder_for(x264 ? x264 : avcodec_find_encoder(AV_CODEC_ID_MPEG4), frame);

    encoder->time_base = (AVRational){ 1, TICKS_A_SECOND };
    encoder->framerate = v->frame_rate;
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    /* So that a player can go to a doubtful frame quickly. */
    encoder->gop_size = 50;
    if (x264) {
        encoder->thread_count = 0;
        av_opt_set(encoder->priv_data, "preset", "ultrafast", 0);
        /* A fixed quantizer spares the analysis that a rate control needs. */
        av_opt_set_int(encoder->priv_data, "qp", H264_QUANTIZER, 0);
    } else {
        encoder->thread_count =
            av_clip(frame->height / 32, 1, FFMIN(av_cpu_count(), MPEG4_THREADS));
        encoder->flags |= AV_CODEC_FLAG_QSCALE;
        encoder->global_quality = MPEG4_QUANTIZER * FF_QP2LAMBDA;
        /* The camera stands still, so the search for motion would cost much and find little. */
        av_opt_set(encoder->priv_data, "motion_est", "zero", 0);
    }
    return avcodec_open2(encoder, NULL, NULL);
}

static int open_file(MarkedFile *v, const AVFrame *frame)
{
    AVStream *stream;
    int ret;

    v->first_time = frame->pts;
    if ((ret = avformat_alloc_output_context2(&v->file, NULL, "mp4", NULL)) < 0 ||
        (ret = open_encoder(v, frame)) < 0)
        return ret;
    stream = must(avformat_new_stream(v->file, NULL));
    stream->time_base = v->encoder->time_base;
    stream->sample_aspect_ratio = v->encoder->sample_aspect_ratio;
    if ((ret = avcodec_parameters_from_context(stream->codecpar, v->encoder)) < 0 ||
        (ret = avio_open(&v->file->pb, v->path, AVIO_FLAG_WRITE)) < 0)
        return ret;
    return avformat_write_header(v->file, NULL);
}

/* Without a frame, it drains the encoder. */
static int encode(MarkedFile *v, const AVFrame *frame)
{
    int ret = avcodec_send_frame(v->encoder, frame);

    while (ret >= 0 && (ret = avcodec_receive_packet(v->encoder, v->packet)) >= 0) {
        /* The last frame would else be left out, as one that lasts no time. */
        v->packet->duration = v->duration;
        av_packet_rescale_ts(v->packet, v->encoder->time_base, v->file->streams[0]->time_base);
        ret = av_interleaved_write_frame(v->file, v->packet);
    }
    return ret == AVERROR(EAGAIN) || ret == AVERROR_EOF ? 0 : ret;
}

/* No frame is dropped, whatever its time, so the frames are numbered as in track.csv. */
static int write_frame(MarkedFile *v, AVFrame *frame)
{
    const int ret = v->encoder ? 0 : open_file(v, frame);

    if (ret < 0)
        return ret;
    frame->pts =
        FFMAX(av_rescale_q(frame->pts - v->first_time, v->time_base, v->encoder->time_base),
              v->next_tick);
    v->duration = FFMAX(av_rescale_q(frame->duration, v->time_base, v->encoder->time_base), 1);
    frame->pict_type = AV_PICTURE_TYPE_NONE;
    frame->quality = v->encoder->global_quality;
    av_frame_side_data_free(&frame->side_data, &frame->nb_side_data);
    v->next_tick = frame->pts + 1;
    return encode(v, frame);
}

static void *write_frames(void *video)
{
    MarkedFile *v = video;
    AVFrame *frame;
    int ret;

    while ((ret = av_thread_message_queue_recv(v->queue, &frame, 0)) >= 0) {
        ret = write_frame(v, frame);
        av_frame_free(&frame);
        if (ret < 0)
            break;
    }
    if (ret == AVERROR_EOF && v->encoder && (ret = encode(v, NULL)) >= 0 &&
        (ret = av_write_trailer(v->file)) >= 0)
        ret = avio_closep(&v->file->pb);
    if (ret < 0 && ret != AVERROR_EOF)
        v->failure = text_of("%s", ffmpeg_error(ret));
    av_thread_message_queue_set_err_send(v->queue, AVERROR_EOF);
    return NULL;
}

static void free_frame(void *message)
{
    av_frame_free(message);
}

MarkedFile *marked_begin(const char *path, AVRational time_base, AVRational frame_rate)
{
    MarkedFile *v = must(av_mallocz(sizeof(*v)));

    *v = (MarkedFile){ text_of("file:%s", path), time_base, frame_rate,
                       .packet = must(av_packet_alloc()) };
    av_thread_message_queue_alloc(&v->queue, QUEUE_LENGTH, sizeof(AVFrame *));
    av_thread_message_queue_set_free_func(must(v->queue), free_frame);
    if (pthread_create(&v->thread, NULL, write_frames, v))
        die("No thread can be started");
    return v;
}

Status marked_add(MarkedFile *v, AVFrame *frame)
{
    AVFrame *own = must(av_frame_alloc());

    av_frame_move_ref(own, frame);
    if (av_thread_message_queue_send(v->queue, &own, 0) >= 0)
        return STATUS_DONE;
    av_frame_free(&own);
    return STATUS_ERROR;
}

Status marked_end(MarkedFile **video)
{
    MarkedFile *v = *video;
    Status status;

    if (!v)
        return STATUS_DONE;
    av_thread_message_queue_set_err_recv(v->queue, AVERROR_EOF);
    pthread_join(v->thread, NULL);
    status = v->failure
                 ? complain(STATUS_ERROR,
                            "marked.mp4 cannot be written (--video none skips it): %s", v->failure)
                 : STATUS_DONE;
    if (v->file)
        avio_closep(&v->file->pb);
    avformat_free_context(v->file);
    avcodec_free_context(&v->encoder);
    av_packet_free(&v->packet);
    av_thread_message_queue_free(&v->queue);
    av_free(v->failure);
    av_free(v->path);
    av_freep(video);
    return status;
}
