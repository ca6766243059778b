/*
 * The ranking of simulated devices, and its three printed forms.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "check.h"
#include "tools/fastest/fastest.h"

/* A negative time is a device that failed. Returns the indices in ranked order. */
static const char *rank(Candidate *list, int count, const double *times, int *found)
{
    static char order[8];

    for (int i = 0; i < count; i++) {
        list[i] =
            (Candidate){ i,   "Card \"X\"", "GPU-1", "0000:01:00.0", 1 << 30, LFV_MAX(times[i], 0),
                         0.5, 25,           { "" } };
        if (times[i] < 0)
            list[i].problem = (LFVError){ "wrong result" };
    }
    *found = rank_devices(list, count);
    memset(order, 0, sizeof(order));
    for (int i = 0; i < count; i++)
        order[i] = (char)('0' + list[i].index);
    return order;
}

static const char *printed(void (*print)(FILE *, const Candidate *, int), const Candidate *list,
                           int count)
{
    static char text[4096];
    FILE *out = must(fmemopen(memset(text, 0, sizeof(text)), sizeof(text), "w"));

    print(out, list, count);
    fclose(out);
    return text;
}

static int test_order(void)
{
    static const struct {
        double times[4];
        const char *order;
    } cases[] = {
        { { 40, 10, 30, 20 }, "1320" },     { { 10, 10, 10, 10 }, "0123" },
        { { 30, 10.1, 10, 10.3 }, "1230" }, { { -1, 50, -1, 20 }, "3102" },
        { { -1, -1, -1, -1 }, "0123" },
    };
    Candidate list[4];
    int found;

    for (int i = 0; i < LFV_COUNT(cases); i++) {
        const char *order = rank(list, 4, cases[i].times, &found);

        EXPECT(!strcmp(order, cases[i].order) && found == (i < 4), "case %d ranks as %s", i, order);
    }
    return 0;
}

static int test_forms(void)
{
    Candidate list[3];
    const char *text;
    int found;

    rank(list, 3, (double[]){ -1, 50, 20 }, &found);
    EXPECT(!strcmp(printed(print_best, list, 3), "2\n"), "--best");
    text = printed(print_table, list, 3);
    EXPECT(!strcmp(strstr(text, "unusable"), "unusable: wrong result\n-hwaccel_device 2\n"), "%s",
           text);
    EXPECT(strstr(text, "0000:01:00.0      1024      20.0     0.5         25.0\n    1  Card"), "%s",
           text);
    text = printed(print_json, list, 3);
    EXPECT(strstr(text, "{\"best\": 2, \"devices\": [\n  {\"index\": 2, \"name\": \"Card "
                        "\\u0022X\\u0022\", ") == text &&
               strstr(text, "\"usable\": true, \"frame_us\": 50.00, \"spread_us\": 0.50, "
                            "\"upload_gb_s\": 25.00},\n") &&
               strstr(text, "\"usable\": false, \"error\": \"wrong result\"}\n]}\n"),
           "%s", text);

    rank(list, 1, (double[]){ -1 }, &found);
    EXPECT(!*printed(print_best, list, 1) && !strstr(printed(print_table, list, 1), "-hwaccel") &&
               strstr(printed(print_json, list, 1), "\"best\": null"),
           "a failed device was chosen");
    return 0;
}

int main(void)
{
    return report("devices: ranking, ties and failures", test_order()) |
           report("devices: the three forms", test_forms());
}
