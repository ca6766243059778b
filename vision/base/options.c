/*
 * Defaults and checks of parameters, from their table of options.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <string.h>

#include "options.h"

void lfv_options_default(const LFVOption *options, void *params)
{
    for (const LFVOption *o = options; o->name; o++) {
        void *field = (char *)params + o->offset;

        if (o->type == LFV_OPTION_INT)
            *(int *)field = (int)o->preset;
        else if (o->type == LFV_OPTION_DOUBLE)
            *(double *)field = o->preset;
        else if (o->type == LFV_OPTION_STRING)
            *(const char **)field = o->preset_text;
    }
}

static int is_named(const LFVOption *options, const char *unit, double value)
{
    for (const LFVOption *o = options; o->name; o++)
        if (o->type == LFV_OPTION_CONST && o->preset == value && !strcmp(o->unit, unit))
            return 1;
    return 0;
}

int lfv_options_check(const LFVOption *options, const void *params, LFVError *err)
{
    for (const LFVOption *o = options; o->name; o++) {
        const void *field = (const char *)params + o->offset;
        double value;

        if (o->type != LFV_OPTION_INT && o->type != LFV_OPTION_DOUBLE)
            continue;
        value = o->type == LFV_OPTION_INT ? *(const int *)field : *(const double *)field;
        if (!(value >= o->min && value <= o->max))
            return lfv_fail(
                err, EINVAL,
                "%s: %.10g is not from %.10g to %.10g, which is the range of this option", o->name,
                value, o->min, o->max);
        if (o->unit && value != o->preset && !is_named(options, o->unit, value))
            return lfv_fail(err, EINVAL, "%s: %.10g is not supported; use one of the named values",
                            o->name, value);
    }
    return 0;
}
