/*
 * The example graphs of the suites, which must leave no filter out.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <libavutil/opt.h>

#include "tests.h"

int for_each_example(int (*test)(const Suite *suite, const char *example))
{
    for (const Subject *subject = subjects; subject->op; subject++) {
        const Suite *suite = subject->suite;

        EXPECT(suite->examples[0], "%s has no example", subject->name);
        for (int i = 0; i < MAX_EXAMPLES && suite->examples[i]; i++)
            EXPECT(!test(suite, suite->examples[i]), "in %s", suite->examples[i]);
    }
    return 0;
}

static int ends_an_example(const char *filter)
{
    for (const Subject *subject = subjects; subject->op; subject++) {
        for (int i = 0; i < MAX_EXAMPLES && subject->suite->examples[i]; i++) {
            const char *last = subject->suite->examples[i];
            size_t length;

            while (strpbrk(last, ",]"))
                last = strpbrk(last, ",]") + 1;
            length = strcspn(last, "%");

            if (!strncmp(filter, last, length) &&
                (!filter[length] || !strcmp(filter + length, "_cuda")))
                return 1;
        }
    }
    return 0;
}

/* The filters that run a task are those with the option timing. */
int test_examples(void)
{
    const AVFilter *filter;
    void *at = NULL;
    int count = 0;

    while ((filter = av_filter_iterate(&at))) {
        const AVClass *class = filter->priv_class;
        const AVOption *timing = av_opt_find(&class, "timing", NULL, 0, AV_OPT_SEARCH_FAKE_OBJ);

        if (timing && timing->type == AV_OPT_TYPE_BOOL) {
            EXPECT(ends_an_example(filter->name), "no suite has an example of %s", filter->name);
            count++;
        }
    }
    EXPECT(count, "no filter was found");
    return 0;
}
