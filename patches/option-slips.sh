# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# A filter cannot tell a constant's name from its number, as in morphology=5.
insert libavfilter/avfilter.c before 'av_dict_set(options, key, value,' <<<'        ff_lfv_hook_option(logctx, priv_class, key, value);'
