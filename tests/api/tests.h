/*
 * Tests that need an application's view. Each takes a CUDA device, or NULL for the software twins.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TESTS_API_TESTS_H
#define LFV_TESTS_API_TESTS_H

#include "graph.h"

/* A failing test returns at once, and leaves its frames to the end of the process. */
typedef int Test(AVBufferRef *device);

/* instances.c */
Test test_leaks, test_contexts, test_threads, test_soak;

/* encoding.c */
Test test_encoding;

/* results.c */
Test test_identities, test_records, test_outlines, test_foreign_boxes, test_stats_modes,
    test_rebuilt_graphs, test_locale;

#endif /* LFV_TESTS_API_TESTS_H */
