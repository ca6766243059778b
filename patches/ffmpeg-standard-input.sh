# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# ffmpeg reads keys from standard input unless -i does, and would take bytes out of the video that
# decode reads there.
insert fftools/ffmpeg_filter.c before 'avfilter_graph_segment_apply(seg' <<'END'
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        uint8_t *name;
        if (!av_match_name(graph->filters[i]->filter->name, "decode,decode_cuda") ||
            av_opt_get(graph->filters[i]->priv, "filename", 0, &name) < 0)
            continue;
        if (stdin_interaction && (!strcmp(name, "-") || !strcmp(name, "/dev/stdin") ||
                                  av_strstart(name, "pipe:", NULL) || av_strstart(name, "fd:", NULL)))
            stdin_interaction = 0;
        av_free(name);
    }
END
insert fftools/ffmpeg_filter.c after '#include "ffmpeg.h"' <<<'#include "libavutil/avstring.h"'
