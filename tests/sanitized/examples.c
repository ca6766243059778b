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

        EXPECT(suite->examples[0] || suite->only_format, "%s has no example", subject->name);
        for (int i = 0; i < MAX_EXAMPLES && suite->examples[i]; i++)
            EXPECT(!test(suite, suite->examples[i]), "in %s", suite->examples[i]);
    }
    return 0;
}

static const char *last_filter(const char *example)
{
    while (strpbrk(example, ",]"))
        example = strpbrk(example, ",]") + 1;
    return example;
}

/* Ours are those with the option timing. */
static int runs_a_task(const AVFilter *filter)
{
    const AVClass *class = filter ? filter->priv_class : NULL;
    const AVOption *timing = av_opt_find(&class, "timing", NULL, 0, AV_OPT_SEARCH_FAKE_OBJ);

    return timing && timing->type == AV_OPT_TYPE_BOOL;
}

int has_our_twin(const char *example)
{
    const char *last = last_filter(example);
    char name[32];

    snprintf(name, sizeof(name), "%.*s", (int)strcspn(last, "%"), last);
    return runs_a_task(avfilter_get_by_name(name));
}

static int ends_an_example(const char *filter)
{
    for (const Subject *subject = subjects; subject->op; subject++) {
        for (int i = 0; i < MAX_EXAMPLES && subject->suite->examples[i]; i++) {
            const char *last = last_filter(subject->suite->examples[i]);
            const size_t length = strcspn(last, "%");

            if (!strncmp(filter, last, length) &&
                (!filter[length] || !strcmp(filter + length, "_cuda")))
                return 1;
        }
    }
    return 0;
}

int test_examples(void)
{
    const AVFilter *filter;
    void *at = NULL;
    int count = 0;

    while ((filter = av_filter_iterate(&at))) {
        if (runs_a_task(filter)) {
            EXPECT(ends_an_example(filter->name), "no suite has an example of %s", filter->name);
            count++;
        }
    }
    EXPECT(count, "no filter was found");
    return 0;
}
