# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# Other patches call the functions of libavfilter/hooks, in any file of libavfilter.
insert libavfilter/filters.h after '#include "avfilter.h"' <<<'#include "lavfi-vision/hooks/hooks.h"'
