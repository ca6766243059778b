# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
# A transfer that failed reports success, and a filter would go on with stale memory.
insert libavutil/hwcontext_cuda.c after 'cu->cuCtxPopCurrent(' 'static int cuda_transfer_data(' <<'END'
    if (ret < 0)
        return ret;
END
