# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# Where CUDA frames meet a filter that cannot take them, the message does not say what to do.
insert libavfilter/avfiltergraph.c after "\"'%s' and the filter '%s'" <<<'                        ff_lfv_hook_cannot_convert(inlink, outlink);'
# shellcheck disable=SC2154 # the graft sets release
[[ $release == 7.1* ]] && output_failed='} else if ((ret = config_link(link)) < 0) {' || output_failed='if (config_link && (ret'
insert libavfilter/avfilter.c after "$output_failed" <<<'                ff_lfv_hook_cannot_configure(link->src);'
insert libavfilter/avfilter.c after '        if ((ret = config_link(link)) < 0) {' <<<'                    ff_lfv_hook_cannot_configure(link->dst);'
