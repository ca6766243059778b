/*
 * Each number just outside its range must be refused by name, when the task is made.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <string.h>

#include "harness.h"

static int refuses(const Subject *subject, const LFVOption *o, double value)
{
    static Case c;
    LFVSetup setup;
    LFVTask *task;
    LFVError err;
    void *field;
    int ret;

    choose_case(subject, &c, 8);
    setup = setup_of(&c);
    field = (char *)c.params + o->offset;
    if (o->type == LFV_OPTION_INT)
        *(int *)field = (int)value;
    else
        *(double *)field = value;
    ret = lfv_task_create(&task, subject->op, c.params, &setup, &err);
    lfv_task_free(&task);
    free_case(&c);
    return ret < 0 && !strncmp(err.text, o->name, strlen(o->name));
}

int verify_ranges(const Subject *subject)
{
    for (const LFVOption *o = subject->op->options; o->name; o++) {
        if (o->type != LFV_OPTION_INT && o->type != LFV_OPTION_DOUBLE)
            continue;
        EXPECT(o->preset >= o->min && o->preset <= o->max, "the default of %s", o->name);
        EXPECT(refuses(subject, o, fmin(o->min - 1, nextafter(o->min, -INFINITY))),
               "%s=%g was taken", o->name, o->min - 1);
        EXPECT(o->max == INT32_MAX ||
                   refuses(subject, o, fmax(o->max + 1, nextafter(o->max, INFINITY))),
               "%s=%g was taken", o->name, o->max + 1);
        EXPECT(o->type == LFV_OPTION_INT || refuses(subject, o, NAN), "%s=nan was taken", o->name);
    }
    return 0;
}
