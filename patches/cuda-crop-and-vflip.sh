# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# On CUDA frames, crop leaves the link at its old size and sets fields that most filters ignore, and
# vflip takes chroma to be as high as luma. Both now give the frames that they give in software.
insert libavfilter/vf_crop.c before 's->var_values[VAR_IN_W]' <<<'    pix_desc = ff_lfv_hook_layout(link);'
insert libavfilter/vf_crop.c before 'if (desc->flags & AV_PIX_FMT_FLAG_HWACCEL) {' 'static int config_output(' <<'END'
    if (link->format == AV_PIX_FMT_CUDA) {
        link->w = s->w;
        link->h = s->h;
    }
END
insert libavfilter/vf_vflip.c before 'flip->vsub = desc->log2_chroma_h;' <<<'    desc = ff_lfv_hook_layout(link);'
insert libavfilter/vf_vflip.c before 'frame = ff_get_video_buffer(link->dst->outputs[0], w, h);' <<'END'
    if (link->format == AV_PIX_FMT_CUDA)
        return NULL;
END
insert libavfilter/avfilter.c before 'if ((config_link = link->dstpad->config_props))' <<'END'
            if ((ret = ff_lfv_hook_config_link(link)) < 0)
                return ret;
END
insert libavfilter/avfilter.c after 'FF_TPRINTF_START(NULL, filter_frame);' <<'END'
    if (link->type == AVMEDIA_TYPE_VIDEO && link->format == AV_PIX_FMT_CUDA &&
        (ret = ff_lfv_hook_frame(link, frame)) < 0) {
        av_frame_free(&frame);
        return ret;
    }
END
