# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# Before 9.0, the chroma planes of a yuv420p pool of odd height overlap.
# shellcheck disable=SC2154 # set by graft
if [[ $release != 9.* ]]; then
    insert libavutil/hwcontext_cuda.c after 'frame->linesize[2] * (ctx->height / 2);' <<'END'
        frame->data[1] += frame->linesize[2] * (ctx->height & 1);
END
fi
