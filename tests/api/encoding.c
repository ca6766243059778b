/*
 * Records through libx264 and back. Of one that is too large for that, its excerpt comes back.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <libavcodec/avcodec.h>
#include <libavutil/opt.h>

#include "tests.h"

#define FRAMES 4
#define WIDTH  320
#define HEIGHT 240
#define BLOBS  (WIDTH * HEIGHT / 4 - 1)

static int find_last(LFVRecord *record, const AVFrame *frame, int kind)
{
    for (int i = frame->nb_side_data - 1; i >= 0; i--)
        if (lfv_record_kind(frame->side_data[i]->data, frame->side_data[i]->size) == kind)
            return lfv_record_parse(record, frame->side_data[i]->data, frame->side_data[i]->size);
    return AVERROR(ENOENT);
}

static int compare_records(const AVFrame *sent, const AVFrame *back)
{
    for (int kind = LFV_RECORD_CENTROID; kind <= LFV_RECORD_BLOBS; kind++) {
        LFVRecord a, b;

        OK(find_last(&a, sent, kind));
        OK(lfv_record_find(&b, back, kind));
        EXPECT(!memcmp(a.data, b.data, lfv_record_integer(a.data + 20, 4)), "frame %d differs",
               (int)sent->pts);
    }
    return 0;
}

static int round_trip(const AVCodec *x264, AVFrame *const *sent)
{
    AVCodecContext *encoder = must(avcodec_alloc_context3(x264));
    AVCodecContext *decoder = must(avcodec_alloc_context3(avcodec_find_decoder(AV_CODEC_ID_H264)));
    AVPacket *packet = must(av_packet_alloc());
    AVFrame *back = must(av_frame_alloc());
    int count = 0;

    encoder->width = WIDTH;
    encoder->height = HEIGHT;
    encoder->pix_fmt = AV_PIX_FMT_YUV420P;
    encoder->time_base = (AVRational){ 1, 25 };
    OK(av_opt_set(encoder->priv_data, "udu_sei", "1", 0));
    OK(avcodec_open2(encoder, NULL, NULL));
    OK(avcodec_open2(decoder, NULL, NULL));
    /* The encoder looks further ahead than there are frames, so all come out after the end. */
    for (int n = 0; n <= FRAMES; n++)
        OK(avcodec_send_frame(encoder, n < FRAMES ? sent[n] : NULL));
    for (int more = 1; more;) {
        more = avcodec_receive_packet(encoder, packet) >= 0;
        OK(avcodec_send_packet(decoder, more ? packet : NULL));
        while (count < FRAMES && avcodec_receive_frame(decoder, back) >= 0)
            EXPECT(!compare_records(sent[count++], back), "after decoding");
    }
    EXPECT(count == FRAMES, "%d frames came back", count);
    avcodec_free_context(&encoder);
    avcodec_free_context(&decoder);
    av_packet_free(&packet);
    av_frame_free(&back);
    return 0;
}

int test_encoding(AVBufferRef *device)
{
    const AVCodec *x264 = avcodec_find_encoder_by_name("libx264");
    AVFrame *frame, *sent[FRAMES] = { NULL };
    LFVRecordObject last;
    LFVRecord record;
    Graph g;
    int failed;

    if (!x264)
        return SKIPPED;
    frame = frame_new(AV_PIX_FMT_YUV420P, WIDTH, HEIGHT);
    OK(graph_open(&g, "centroid%=projections=1,blobs%=max_blobs=65536", frame, device));
    for (int n = 0; n < FRAMES; n++) {
        /* None, one, and then megabytes of blobs, of which the last is the largest. */
        for (int i = 0; n == 2 && i < WIDTH * HEIGHT / 4; i++)
            frame_fill(frame, 2 * i % WIDTH, 2 * i / WIDTH * 2, 1, 1);
        if (n)
            frame_fill(frame, WIDTH - 4, HEIGHT - 2, 3, 1);
        frame->pts = n;
        OK(graph_run(&g, &sent[n], frame));
    }
    OK(lfv_record_find(&record, sent[2], LFV_RECORD_BLOBS));
    EXPECT(record.nb_objects == BLOBS && !record.left_out && !record.flags, "the whole record");
    OK(find_last(&record, sent[2], LFV_RECORD_BLOBS));
    OK(lfv_record_object(&last, &record, record.nb_objects - 1));
    EXPECT(record.nb_objects == 3639 && record.left_out == BLOBS - 3639 && last.area == 3 &&
               record.flags == LFV_RECORD_EXCERPT,
           "the excerpt has %d blobs", record.nb_objects);
    failed = round_trip(x264, sent);
    for (int n = 0; n < FRAMES; n++)
        av_frame_free(&sent[n]);
    av_frame_free(&frame);
    graph_close(&g);
    return failed;
}
