/*
 * One call of NPP's on a gray plane, in a build that has NPP.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_BENCH_NPP_CALL_H
#define LFV_TOOLS_BENCH_NPP_CALL_H

#include <npp.h>

#include "bench.h"

#define NPP_SCRATCH_BYTES (256 << 20)

typedef struct NppCall {
    LFVWorkload *work;
    NppStreamContext stream;
    int route, size;
    CUdeviceptr table, scratch;
} NppCall;

/** Whether NPP has the operation of a task of bench_toolbox. Fills in any taps. */
int bench_npp_has_tool(const LFVTask *task, int32_t *table);

int bench_npp_call_tool(const NppCall *c, const Npp8u *src, Npp8u *dst);

#endif /* LFV_TOOLS_BENCH_NPP_CALL_H */
