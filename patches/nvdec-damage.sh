# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# NVDEC patches up a damaged picture, and says so only when asked.
insert libavcodec/nvdec.c before 'unmap_data = av_mallocz(' <<'END'
    {
        CUVIDGETDECODESTATUS status = { 0 };
        if (decoder->cvdl->cuvidGetDecodeStatus(decoder->decoder, cf->idx, &status) == CUDA_SUCCESS &&
            status.decodeStatus >= cuvidDecodeStatus_Error)
            frame->decode_error_flags |= FF_DECODE_ERROR_INVALID_BITSTREAM;
    }
END
