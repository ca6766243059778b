# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# A CUDA frame may hold any planar YUV or gray format, so that upload_cuda and decode_cuda keep a
# video's levels. The list that hwupload chooses from stays as it is.
insert libavutil/hwcontext_cuda.c before 'if (i == FF_ARRAY_ELEMS(supported_formats))' 'static int cuda_frames_init(' <<'END'
    {
        const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(ctx->sw_format);
        if (desc && !(desc->flags & ~(AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_ALPHA)) &&
            (desc->flags & AV_PIX_FMT_FLAG_PLANAR || desc->nb_components == 1))
            i = 0;
    }
END
