/*
 * How a C test reports: one line for each test, which tests/run counts.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TESTS_CHECK_H
#define LFV_TESTS_CHECK_H

#include <stdio.h>
#include <stdlib.h>

/** Fails the calling function, which returns 0 for a pass, with a message. */
#define EXPECT(condition, ...)                       \
    do {                                             \
        if (!(condition)) {                          \
            printf("# %s:%d: ", __FILE__, __LINE__); \
            printf(__VA_ARGS__);                     \
            printf("\n");                            \
            return 1;                                \
        }                                            \
    } while (0)

#define SKIPPED 77

/** Returns failed. */
static inline int report(const char *name, int failed)
{
    printf("%s %s\n", failed ? "FAIL" : "PASS", name);
    fflush(stdout);
    return !!failed;
}

/** For what a test needs, as opposed to what it checks. */
static inline void *must(void *pointer)
{
    if (!pointer)
        abort();
    return pointer;
}

#endif /* LFV_TESTS_CHECK_H */
