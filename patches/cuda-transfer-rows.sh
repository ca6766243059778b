# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# Transfers drop the last chroma row of an odd height, and read past the last row of a cropped frame.
# The driver takes no negative pitch, such as vflip leaves, so those rows go one by one; FFmpeg's own
# call then moves the first.
insert libavutil/hwcontext_cuda.c before 'cu->cuMemcpy2DAsync(' 'static int cuda_transfer_data(' <<'END'
        cpy.Height = AV_CEIL_RSHIFT(src->height, i == 1 || i == 2 ? priv->shift_height : 0);
        cpy.WidthInBytes = av_image_get_linesize(ctx->sw_format, FFMIN(src->width, dst->width), i);
        if (src->linesize[i] < 0 || dst->linesize[i] < 0) {
            CUDA_MEMCPY2D row;
            ptrdiff_t y = cpy.Height;
            cpy.srcPitch = cpy.dstPitch = cpy.WidthInBytes;
            cpy.Height = 1;
            for (row = cpy; --y > 0;) {
                row.srcDevice = (CUdeviceptr)(row.srcHost = src->data[i] + y * src->linesize[i]);
                row.dstDevice = (CUdeviceptr)(row.dstHost = dst->data[i] + y * dst->linesize[i]);
                if ((ret = CHECK_CU(cu->cuMemcpy2DAsync(&row, hwctx->stream))) < 0)
                    goto exit;
            }
        }
END
