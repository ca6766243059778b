/*
 * Option values that FFmpeg has no type for.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "parse.h"

#define SPACES     " \t\r\n"
#define SEPARATORS SPACES "|"
#define DIGITS     "0123456789"
#define QUOTED     40 /* characters of the user's text that an error repeats */

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, SPACES);
}

/* Passes spaces and at most one bar, so that a second bar shows as an empty item. */
static const char *skip_separator(const char *text)
{
    text = skip_spaces(text);
    return *text == '|' ? skip_spaces(text + 1) : text;
}

int lfv_is_word(const char *text, const char *word)
{
    text = skip_spaces(text);
    return !strncasecmp(text, word, strlen(word)) && !*skip_spaces(text + strlen(word));
}

static int parse_number(const char *option, const char *text, size_t length, double *value,
                        LFVError *err)
{
    int shown = (int)LFV_MIN(length, QUOTED);
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    char *end;

    if (!plain)
        return lfv_fail(err, ENOMEM, "Out of memory");
    *value = strtod_l(text, &end, plain);
    freelocale(plain);
    if (memchr(text, ',', length))
        return lfv_fail(err, EINVAL,
                        "%s: '%.*s' holds a comma; write decimals with a point, and separate "
                        "numbers with | or spaces",
                        option, shown, text);
    if (!length || end != text + length || strspn(text, DIGITS "+-.eE") < length ||
        !isfinite(*value))
        return lfv_fail(err, EINVAL, "%s: '%.*s' is not a finite decimal number", option, shown,
                        text);
    return 0;
}

int lfv_parse_list(const char *option, const char *text, double *values, int max, LFVError *err)
{
    int count = 0;

    for (text = skip_spaces(text ? text : ""); *text; count++) {
        size_t length = strcspn(text, SEPARATORS);
        int ret;

        if (count == max)
            return lfv_fail(err, EINVAL, "%s: too many numbers; at most %d allowed", option, max);
        ret = parse_number(option, text, length, &values[count], err);
        if (ret < 0)
            return ret;
        text = skip_separator(text + length);
    }
    if (!count)
        return lfv_fail(err, EINVAL, "%s: empty; it needs from 1 to %d numbers", option, max);
    return count;
}

/* Returns 0 where no number stands. */
static long parse_side(const char **text)
{
    const char *start = skip_spaces(*text);
    size_t length = strspn(start, DIGITS);

    *text = skip_spaces(start + length);
    return length ? strtol(start, NULL, 10) : 0;
}

int lfv_parse_size(const char *option, const char *text, int *w, int *h, int max, LFVError *err)
{
    const char *rest = text;
    long across = parse_side(&rest), down = across;

    if (*rest == 'x' || *rest == 'X') {
        rest++;
        down = parse_side(&rest);
    }
    if (*skip_separator(rest) || across < 1 || down < 1 || across > max || down > max)
        return lfv_fail(err, EINVAL, "%s: '%.*s' is not N or WxH with whole numbers from 1 to %d",
                        option, QUOTED, text, max);
    *w = (int)across;
    *h = (int)down;
    return 0;
}

/* "0 1 0|1 1 1": where bars divide digits that all stand alone, spaces do not end a row. */
static int has_spaced_rows(const char *text)
{
    const char *bar = strchr(text, '|');

    for (const char *c = text; *c; c++)
        if (!strchr(SEPARATORS, c[0]) && !strchr(SEPARATORS, c[1]))
            return 0;
    return !!bar;
}

int lfv_parse_mask(const char *option, const char *text, LFVMask *mask, LFVError *err)
{
    const char *row_ends = has_spaced_rows(text) ? "|" : SEPARATORS;
    int ones = 0;

    mask->w = mask->h = 0;
    for (text = skip_spaces(text); *text; text = skip_separator(text)) {
        int w = 0;

        for (; !strchr(row_ends, *text); text++) {
            if (strchr(SPACES, *text))
                continue;
            if (*text != '0' && *text != '1')
                return lfv_fail(err, EINVAL,
                                "%s: row %d holds '%c'; only 0 and 1 are allowed, as in "
                                "010|111|010",
                                option, mask->h + 1, *text);
            if (w == LFV_MAX_MASK || mask->h == LFV_MAX_MASK)
                return lfv_fail(err, EINVAL, "%s: too large; at most %dx%d allowed", option,
                                LFV_MAX_MASK, LFV_MAX_MASK);
            ones += mask->set[mask->h][w++] = *text == '1';
        }
        if (!w || (mask->h && w != mask->w))
            return lfv_fail(err, EINVAL,
                            "%s: row %d has %d entries; all rows must have the same length", option,
                            mask->h + 1, w);
        mask->w = w;
        mask->h++;
    }
    if (!ones)
        return lfv_fail(err, EINVAL, "%s: empty; it needs at least one 1", option);
    return 0;
}
