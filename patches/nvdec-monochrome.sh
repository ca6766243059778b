# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# Monochrome H.264 is handed to NVDEC as 4:2:0, and comes out as garbage. Refused, it is decoded in
# software.
insert libavcodec/nvdec_h264.c before 'return ff_nvdec_frame_params(' <<'END'
    if (!sps->chroma_format_idc)
        return AVERROR(ENOSYS);
END
