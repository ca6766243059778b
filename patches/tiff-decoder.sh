# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# FFmpeg's own decoder reads the first page of a stack, and says nothing of the others.
insert libavcodec/tiff.c before 'retry_for_page = s->get_page &&' <<'END'
    if (!s->get_page && s->tiff_type == TIFF_TYPE_TIFF && bytestream2_peek_le32(&s->gb))
        av_log(avctx, AV_LOG_WARNING, "Only the first page is read. All are read from a single file, by a build with --enable-libtiff.\n");
END
