# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# A source inside a graph may change size or format. ffmpeg then inserts no scaler, and an encoder
# would read past the end of the frame.
insert fftools/ffmpeg_enc.c before 'ret = avcodec_send_frame(enc, frame);' <<'END'
    if (frame && enc->codec_type == AVMEDIA_TYPE_VIDEO &&
        enc->codec_id != AV_CODEC_ID_RAWVIDEO && enc->codec_id != AV_CODEC_ID_WRAPPED_AVFRAME &&
        (frame->width < enc->width || frame->height < enc->height || frame->format != enc->pix_fmt)) {
        av_log(enc, AV_LOG_ERROR, "The size or format of the frames has changed. End the graph with scale.\n");
        return AVERROR(EINVAL);
    }
END
