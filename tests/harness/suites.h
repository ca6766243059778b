/*
 * What the tests know of each operation of vision/ops.h.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TESTS_HARNESS_SUITES_H
#define LFV_TESTS_HARNESS_SUITES_H

#include "vision/ops.h"

#define MAX_EXAMPLES 5

struct Case;

typedef struct Suite {
    /** Sets the parameters. It may shrink the picture to suit its reference. */
    void (*choose)(struct Case *c);
    /** Returns 0 if the C path has done this job right. */
    int (*verify)(struct Case *c, const LFVTask *task, const LFVJob *job);

    /**
     * Graphs of one input and one output, each ending in a filter that uses the operation, with %
     * for _cuda or nothing. They get random commands, and a failure of each driver call.
     */
    const char *examples[MAX_EXAMPLES];
    /** The one format of an operation that is only ever a step for floats. It has no examples. */
    const char *only_format;
    int thinning; ///< its cases take long, so there are fewer by 2 to this power
    int stateful; ///< the same frame twice may give two outputs

    const void *hungriest; ///< the parameters that take most GPU memory; NULL for the defaults
    int extra_frames;      ///< of GPU memory that it may take, beyond the usual limit
} Suite;

#define DECLARE_SUITE(name, family) extern const Suite suite_##name;
LFV_OPS(DECLARE_SUITE)

typedef struct Subject {
    const char *name;
    const LFVOp *op;
    const Suite *suite;
} Subject;

/** An entry for each operation, and then one of zeros. */
extern const Subject subjects[];

#endif
