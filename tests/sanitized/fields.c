/*
 * Numbers as text, against the C library.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <inttypes.h>
#include <math.h>

#include "results/fields.h"
#include "tests.h"
#include "tools/random.h"

static int check_whole(int64_t value)
{
    LFVField field;
    char want[32];

    ff_lfv_print_whole(&field, value);
    EXPECT(field.length == snprintf(want, sizeof(want), "%" PRId64, value) &&
               !strcmp(field.text, want),
           "%s is printed as %s", want, field.text);
    return 0;
}

/* Of so few digits, the nearest double is printed as they are. */
static int check_fixed(int64_t count, int decimals)
{
    const double value = (double)count / pow(10, decimals);
    LFVField field;
    char want[48];

    ff_lfv_print_fixed(&field, value, decimals);
    snprintf(want, sizeof(want), "%.*f", decimals, value);
    EXPECT(!strcmp(field.text, want), "%s is printed as %s", want, field.text);
    return 0;
}

int test_fields(void)
{
    uint64_t seed = 1;
    int failed = check_whole(INT64_MAX) | check_whole(INT64_MIN);

    for (int64_t power = 1; power < INT64_MAX / 10; power *= 10)
        failed |= check_whole(power - 1) | check_whole(power) | check_whole(-10 * power);
    for (int i = 0; !failed && i < 100000; i++) {
        const int64_t bits = (int64_t)lfv_random(&seed);

        failed = check_whole(i) | check_whole(bits >> i % 64) |
                 check_fixed(bits >> (16 + i % 48), i % (LFV_MAX_DECIMALS + 1));
    }
    return failed;
}
