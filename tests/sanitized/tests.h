/*
 * Tests that run under AddressSanitizer and UBSan, with the stand-in as their CUDA driver.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TESTS_SANITIZED_TESTS_H
#define LFV_TESTS_SANITIZED_TESTS_H

#include "tests/api/graph.h"
#include "tests/harness/suites.h"
#include "tests/stand-in/stand-in.h"

/* counting.c */
int test_swimming_ellipses(void);
int test_sharing_noise(void);

/* devices.c */
int test_other_devices(void);

/* examples.c */
/** Returns 0 if test does for every example of every suite. */
int for_each_example(int (*test)(const Suite *suite, const char *example));
/** Whether the software twin of an example's last filter is ours, and not FFmpeg's. */
int has_our_twin(const char *example);

int test_examples(void);

/* faults.c */
LFVStandIn *reset_driver(int fail_at);
int is_left_clean(const LFVStandIn *driver);
/** A log callback. */
void count_errors(void *object, int level, const char *format, va_list args);
extern atomic_int logged_errors;
int test_every_fault(void);
int test_steady_state(void);
int test_foreign_frames(void);

/* files.c */
int fuzz_tiff(void);
int fuzz_netpbm_and_names(void);
int test_memory_limits(void);

/* fuzz.c */
/** That many, times FUZZ_FACTOR. */
int fuzz_rounds(int count);
int fuzz_parsers(void);
int fuzz_commands(void);
int fuzz_cuda_commands(void);
int fuzz_fixed_options(void);
int fuzz_records(void);

/* stored.c */
int test_records_of_version_1(void);
int test_records_of_version_2(void);
int test_records_of_version_3(void);
int test_records_of_version_4(void);
int test_records_with_unknown_column(void);

/* fields.c */
int test_fields(void);

/* kernels.c */
int test_kernels(void);

/* matching.c */
int test_matching(void);
int test_nearest(void);
int test_logarithm(void);

/* memory.c */
int test_gpu_memory(void);

/* pace.c */
int test_pace(void);

/* pools.c */
int test_own_pools(void);

/* ring.c */
int test_ring(void);
int test_batches(void);

/* sources.c */
int test_transfer_faults(void);
int test_automatic_depth(void);

/* tracking.c */
int test_crowd(void);
int test_diffusion(void);

#endif /* LFV_TESTS_SANITIZED_TESTS_H */
