# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# NVDEC gives even sizes, and would scale a picture of another size to fit. It is asked for the even
# size around the picture instead, and the frame keeps the picture's.
insert libavcodec/nvdec.c before 'ret = nvdec_decoder_create(' <<'END'
    if ((avctx->coded_width | avctx->coded_height) & 1) {
        params.display_area.right  = params.ulTargetWidth  = params.ulWidth  = FFALIGN(avctx->coded_width, 2);
        params.display_area.bottom = params.ulTargetHeight = params.ulHeight = FFALIGN(avctx->coded_height, 2);
    }
END
insert libavcodec/nvdec.c after 'offset += pitch * (frame->height' <<<'        offset += pitch * (frame->height & 1);'
insert libavcodec/nvdec.c before 'return av_frame_make_writable(frame);' <<'END'
    if ((frame->width | frame->height) & 1) {
        const int width = frame->width, height = frame->height;
        ret = av_frame_make_writable(frame);
        frame->width  = width;
        frame->height = height;
        return ret;
    }
END
