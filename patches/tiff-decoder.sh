# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# FFmpeg's own decoder reads the first page of a stack, gives a blank picture for tiles, takes signed
# samples for unsigned, and inverts some levels, all in silence. It still reads pipes and sequences.
insert libavcodec/tiff.c before 'retry_for_page = s->get_page &&' <<'END'
    if (!s->get_page && s->tiff_type == TIFF_TYPE_TIFF && bytestream2_peek_le32(&s->gb))
        av_log(avctx, AV_LOG_WARNING, "Only the first page is read. All are read from a single file, by a build with --enable-libtiff.\n");
    if (s->is_tiled && s->tiff_type == TIFF_TYPE_TIFF) {
        av_log(avctx, AV_LOG_ERROR, "Tiles are read only from a single file, by a build with --enable-libtiff.\n");
        return AVERROR_PATCHWELCOME;
    }
    if (s->photometric == TIFF_PHOTOMETRIC_WHITE_IS_ZERO && s->bpp >= 8 && !avctx->frame_num)
        av_log(avctx, AV_LOG_WARNING, "Zero is white in this file, so its levels are inverted. negate gives the stored ones.\n");
END
insert libavcodec/tiff.c before '    switch (tag) {' 'static int tiff_decode_tag(' <<'END'
    if (tag == 339 /* SampleFormat */ && count == 1 && value == 2) {
        av_log(s->avctx, AV_LOG_ERROR, "The file has signed samples. Save it as unsigned.\n");
        return AVERROR_PATCHWELCOME;
    }
END
