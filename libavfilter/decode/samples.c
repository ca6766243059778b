/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Frames spread evenly over a video. The packets are read twice: once to count them and to find the
 * keyframes, and once to decode from the keyframe before each sample. That works in every format,
 * as seeking does not. A sample moves to a keyframe that is near, so most files need next to no
 * decoding.
 */

#include "libavcodec/codec_desc.h"
#include "libavutil/mem.h"

#include "decode.h"
#include "samples.h"

/* Not the machine's number, lest the frames of a damaged file depend on the machine. */
#define THREADS 4

/* Both count from the first packet of the file. */
typedef struct Sample {
    int64_t keyframe, frame;
} Sample;

typedef struct Sampler {
    LFVInput input;
    AVPacket *packet;
    AVFrame *frame;
    AVCodecContext *codec;
    LFVStockChain upright;
    LFVTakeSample *take;
    void *opaque;

    int64_t *keyframes, nb_packets;
    int nb_keyframes;
    Sample *samples;
    int nb_samples, nb_taken;
    int64_t next_frame; ///< that the decoder will give
} Sampler;

static int list_keyframes(Sampler *s)
{
    LFVError err;
    int ret;

    while ((ret = ff_lfv_input_read(&s->input, s->packet, &err)) >= 0) {
        const int is_key = s->packet->flags & AV_PKT_FLAG_KEY || !s->nb_packets;

        av_packet_unref(s->packet);
        if (is_key && !av_dynarray2_add((void **)&s->keyframes, &s->nb_keyframes, sizeof(int64_t),
                                        (const uint8_t *)&s->nb_packets))
            return AVERROR(ENOMEM);
        s->nb_packets++;
    }
    av_packet_unref(s->packet);
    if (ret != AVERROR_EOF)
        av_log(s->input.log, AV_LOG_WARNING,
               "'%s': %s. Its first %" PRId64 " frames are sampled.\n", s->input.options->filename,
               err.text, s->nb_packets);
    return ff_lfv_input_rewind(&s->input);
}

/* Each sample is the middle frame of its stretch of the video, or the nearest keyframe within that.
 */
static int choose_samples(Sampler *s, int count)
{
    s->nb_samples = (int)FFMIN(count, s->nb_packets);
    if (!(s->samples = av_calloc(s->nb_samples + 1, sizeof(*s->samples))))
        return AVERROR(ENOMEM);
    for (int i = 0, key = 0; i < s->nb_samples; i++) {
        const int64_t first = s->nb_packets * i / s->nb_samples;
        const int64_t end = s->nb_packets * (i + 1) / s->nb_samples, middle = (first + end - 1) / 2;
        int64_t before, after;

        while (key + 1 < s->nb_keyframes && s->keyframes[key + 1] <= middle)
            key++;
        before = s->keyframes[key];
        after = key + 1 < s->nb_keyframes ? s->keyframes[key + 1] : end;
        if (after < end && (before < first || after - middle < middle - before))
            s->samples[i] = (Sample){ after, after };
        else
            s->samples[i] = (Sample){ before, before < first ? middle : before };
    }
    return 0;
}

static int open_decoder(Sampler *s)
{
    const AVCodecParameters *par = s->input.info.par;
    const AVCodec *codec = avcodec_find_decoder(par->codec_id);
    int ret;

    if (!codec)
        return AVERROR_DECODER_NOT_FOUND;
    if (!(s->codec = avcodec_alloc_context3(codec)))
        return AVERROR(ENOMEM);
    if ((ret = avcodec_parameters_to_context(s->codec, par)) < 0)
        return ret;
    s->codec->apply_cropping = 0;
    s->codec->pkt_timebase = s->input.info.time_base;
    s->codec->thread_count = ff_lfv_trusts_frame_threads(par) ? THREADS : 1;
    return avcodec_open2(s->codec, codec, NULL);
}

static int take_frame(Sampler *s)
{
    int ret;

    ff_lfv_add_container_crop(s->frame, s->input.info.par);
    if ((ret = av_frame_apply_cropping(s->frame, AV_FRAME_CROP_UNALIGNED)) < 0 ||
        (ret = ff_lfv_turn_upright(&s->upright, NULL, &s->frame)) < 0)
        return ret;
    s->nb_taken++;
    return s->take(s->opaque, s->frame, s->nb_samples);
}

/* What does not decode is passed over, and a later frame takes its place. */
static int decode_packet(Sampler *s, const AVPacket *packet)
{
    int ret = avcodec_send_packet(s->codec, packet) == AVERROR(ENOMEM) ? AVERROR(ENOMEM) : 0;

    while (ret >= 0 && avcodec_receive_frame(s->codec, s->frame) >= 0) {
        if (s->nb_taken < s->nb_samples && s->next_frame++ >= s->samples[s->nb_taken].frame &&
            !s->frame->decode_error_flags && !(s->frame->flags & AV_FRAME_FLAG_CORRUPT))
            ret = take_frame(s);
        av_frame_unref(s->frame);
    }
    return ret;
}

static int decode_samples(Sampler *s)
{
    int ret = 0, is_skipping = 0;

    for (int64_t i = 0; ret >= 0 && s->nb_taken < s->nb_samples && i < s->nb_packets; i++) {
        const int64_t keyframe = s->samples[s->nb_taken].keyframe;
        LFVError err;

        if (ff_lfv_input_read(&s->input, s->packet, &err) < 0)
            break;
        if (is_skipping && i == keyframe) {
            avcodec_flush_buffers(s->codec);
            s->next_frame = i;
        }
        if (!(is_skipping = i < keyframe))
            ret = decode_packet(s, s->packet);
        av_packet_unref(s->packet);
    }
    return ret < 0 ? ret : decode_packet(s, NULL);
}

static int is_always_lossy(enum AVCodecID id)
{
    const AVCodecDescriptor *desc = avcodec_descriptor_get(id);

    return desc && desc->props & AV_CODEC_PROP_LOSSY && !(desc->props & AV_CODEC_PROP_LOSSLESS);
}

static int sample(Sampler *s, int count, int must_be_exact)
{
    const char *filename = s->input.options->filename;
    int ret = ff_lfv_input_open(&s->input);

    if (ret < 0)
        return ret;
    if (s->input.info.live) {
        av_log(s->input.log, AV_LOG_ERROR,
               "'%s' is a pipe or a live stream, and cannot be read twice. Save it to a file.\n",
               filename);
        return AVERROR(EINVAL);
    }
    if (must_be_exact && is_always_lossy(s->input.info.par->codec_id)) {
        av_log(s->input.log, AV_LOG_ERROR,
               "'%s' is saved with loss, as JPEG is, which turns the edge of each region into many "
               "levels. Draw it again, and save it as PNG.\n",
               filename);
        return AVERROR(EINVAL);
    }
    if ((ret = open_decoder(s)) < 0) {
        av_log(s->input.log, AV_LOG_ERROR, "Cannot decode '%s': %s.\n", filename, av_err2str(ret));
        return ret;
    }
    if ((ret = list_keyframes(s)) < 0 || (ret = choose_samples(s, count)) < 0 ||
        (ret = decode_samples(s)) < 0 || s->nb_taken)
        return ret;
    av_log(s->input.log, AV_LOG_ERROR, "'%s' has no frame that can be decoded.\n", filename);
    return AVERROR_INVALIDDATA;
}

int ff_lfv_sample_video(AVFilterContext *log, const char *filename, int count, int must_be_exact,
                        LFVTakeSample *take, void *opaque)
{
    const LFVInputOptions options = { .filename = (char *)filename,
                                      .stream_index = -1,
                                      .ignore_errors = 1 };
    Sampler s = { .input = { .log = log, .options = &options, .reports_loss = 1 },
                  .packet = av_packet_alloc(),
                  .frame = av_frame_alloc(),
                  .take = take,
                  .opaque = opaque };
    const int ret = s.packet && s.frame ? sample(&s, count, must_be_exact) : AVERROR(ENOMEM);

    ff_lfv_stock_uninit(&s.upright);
    avcodec_free_context(&s.codec);
    ff_lfv_input_close(&s.input);
    av_packet_free(&s.packet);
    av_frame_free(&s.frame);
    av_free(s.keyframes);
    av_free(s.samples);
    return ret;
}
