# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# ffmpeg -version says that this is no stock FFmpeg.
# shellcheck disable=SC2154 # the graft sets project
version=$(sed -n 's/^AC_INIT(.*, \[\(.*\)\])/\1/p' "$project/configure.ac")
insert fftools/opt_common.c before '"%sbuilt with %s' <<<"    av_log(NULL, level, \"%swith lavfi-vision $version\\n\", indent);"
