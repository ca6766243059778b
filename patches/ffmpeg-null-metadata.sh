# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# On its way to -f null, a frame's metadata is copied three times, which takes longer than measuring
# the frame did. Behind that encoder, only a loopback decoder could read it.
insert fftools/ffmpeg_filter.c before '} OutputFilterPriv;' <<<'    int is_wrapped;'
insert fftools/ffmpeg_filter.c after '= opts->ts_offset;' \
    <<<'    ofp->is_wrapped = opts->enc && opts->enc->id == AV_CODEC_ID_WRAPPED_AVFRAME;'
insert fftools/ffmpeg_filter.c before 'int64_t nb_frames = !!frame, nb_frames_prev = 0;' <<'END'
    if (frame && ofp->is_wrapped && !nb_decoders)
        av_dict_free(&frame->metadata);
END
