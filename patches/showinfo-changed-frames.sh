# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# showinfo goes by its link's height and format, and reads past the end of a frame that differs.
insert libavfilter/vf_showinfo.c after 'int i, plane, vsub = desc->log2_chroma_h;' <<'END'
    desc = av_pix_fmt_desc_get(frame->format);
    bitdepth = desc->comp[0].depth;
    be = desc->flags & AV_PIX_FMT_FLAG_BE;
    vsub = desc->log2_chroma_h;
END
insert libavfilter/vf_showinfo.c after 'int width = linesize >> (bitdepth > 8);' <<'END'
        h = AV_CEIL_RSHIFT(frame->height, plane == 1 || plane == 2 ? vsub : 0);
END
