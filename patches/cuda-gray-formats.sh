# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# CUDA frames may hold gray. hwupload_cuda has a list of its own, and would convert it unasked.
gray='AV_PIX_FMT_GRAY8, AV_PIX_FMT_GRAY10, AV_PIX_FMT_GRAY12, AV_PIX_FMT_GRAY16, AV_PIX_FMT_GRAYF32,'
insert libavutil/hwcontext_cuda.c before '#if CONFIG_VULKAN' 'supported_formats[] = {' <<<"    $gray"
insert libavfilter/vf_hwupload_cuda.c before '#if CONFIG_VULKAN' 'input_pix_fmts[] = {' <<<"        $gray"
insert libavfilter/vf_hwupload_cuda.c after 'AVFilterFormats *out_fmts;' <<<'    ff_lfv_hook_upload_formats(ctx, in_fmts);'
insert libavfilter/vf_hwupload.c before 'if ((err = ff_formats_ref(input_formats,' <<'END'
    if (output_pix_fmts[0] == AV_PIX_FMT_CUDA)
        ff_lfv_hook_upload_formats(avctx, input_formats);
END
