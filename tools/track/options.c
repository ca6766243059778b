/*
 * Reads and checks the command line.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <libavutil/parseutils.h>

#include "vision/base/parse.h"
#include "vision/region/roi.h"
#include "vision/track/tracker.h"
#include "fingerprint.h"
#include "options.h"
#include "text.h"

static const char usage[] = "usage: lavfi-vision-track [OPTIONS] VIDEO [FOLDER]\n"
                            "       lavfi-vision-track [OPTIONS] -o FOLDER VIDEO...\n";

static const char help[] =
    "\n"
    "Finds what moves in a video, tracks it, and checks the result. It writes these to\n"
    "FOLDER, by default NAME-track, and prints the ffmpeg command that repeats the measurement:\n"
    "\n"
    "  report.html   open this first: paths, charts, settings, and any doubtful moments\n"
    "  track.csv     a row for each object in each frame\n"
    "  summary.csv   each object's time, distance and speed\n"
    "  marked.mp4    the video, with marks on the objects\n"
    "  track.png     their paths\n"
    "\n"
    "With -o, all videos are measured with one set of settings, each in a subfolder, and their\n"
    "summaries are joined. Videos that are finished are skipped.\n"
    "\n"
    "It chooses these settings by itself, unless you give them:\n"
    "  --count N               the number of objects in each arena, or 0 if they come and go\n"
    "  --sign darker|lighter   whether objects are darker or lighter than the background\n"
    "  --threshold LEVEL       how many levels an object must differ from the background\n"
    "  --size PIXELS           the length of a body\n"
    "  --objects animals|particles\n"
    "  --max-step PIXELS       how far an object may be from where it is expected\n"
    "  --join PIXELS           bridge gaps of this width between the pieces of a body; 0 for none\n"
    "  --edge keep|drop        whether to track what touches the border, such as a hand\n"
    "  --background median|extreme|none|FILE\n"
    "  --gain on|off           whether changes of light are undone\n"
    "  --drift auto|on|off     whether a camera or a stage that moves is corrected\n"
    "  --roi X,Y,W,H           look only in this rectangle\n"
    "  --arenas COLUMNSxROWS|FILE|none\n"
    "                          wells that no object leaves; in FILE, each has a level of its own\n"
    "  --swap FRAME:ID:ID      exchange two ids from that frame on; may be repeated\n"
    "\n"
    "What to read:\n"
    "  --start S, --duration S in seconds, or as HH:MM:SS\n"
    "  --rate FPS              the true frame rate, where the file states a wrong one or none\n"
    "  --channel N, --slice N, --position N\n"
    "                          the part of a TIFF hyperstack, from 1\n"
    "  --ignore-errors         go on past damage\n"
    "\n"
    "What to write:\n"
    "  --zones FILE            divide the summary by zones, each a gray level of this picture\n"
    "  --scale LENGTH          the length of a pixel, such as 0.25 for four to the millimetre\n"
    "  --bin S                 divide the summary into intervals of so many seconds\n"
    "  --video small|full|none the size of marked.mp4; small is at most 960 pixels wide\n"
    "  --force                 replace the results of another video\n"
    "  --device cpu|cuda|cuda:N\n"
    "\n"
    "The exit status is 0, 1 after an error, 2 if nothing convincing was found, and 3 if there is\n"
    "reason to doubt the results.\n";

// clang-format off
static const struct option known[] = {
    { "count",    1, NULL, 'c' }, { "sign",     1, NULL, 's' }, { "threshold",     1, NULL, 't' },
    { "size",     1, NULL, 'l' }, { "objects",  1, NULL, 'k' }, { "max-step",      1, NULL, 'm' },
    { "gain",     1, NULL, 'g' }, { "roi",      1, NULL, 'r' }, { "background",    1, NULL, 'b' },
    { "arenas",   1, NULL, 'a' }, { "swap",     1, NULL, 'w' }, { "start",         1, NULL, 'S' },
    { "duration", 1, NULL, 'D' }, { "rate",     1, NULL, 'R' }, { "channel",       1, NULL, 'C' },
    { "slice",    1, NULL, 'Z' }, { "position", 1, NULL, 'P' }, { "ignore-errors", 0, NULL, 'i' },
    { "zones",    1, NULL, 'z' }, { "scale",    1, NULL, 'x' }, { "bin",           1, NULL, 'n' },
    { "video",    1, NULL, 'v' }, { "force",    0, NULL, 'f' }, { "device",        1, NULL, 'd' },
    { "join",     1, NULL, 'j' }, { "edge",     1, NULL, 'e' }, { "help",          0, NULL, 'h' },
    { "drift",    1, NULL, 'u' }, { NULL },
};
// clang-format on

/* Each of the readers below returns NULL, or else what the text should have been. */

static int is_number(double *value, const char *text, double least, double most)
{
    LFVError err;

    return lfv_parse_list("", text, value, 1, &err) == 1 && *value >= least && *value <= most;
}

static const char *read_whole(int *value, const char *text, int least, int most, const char *kind)
{
    double number;

    if (!is_number(&number, text, least, most) || number != floor(number))
        return kind;
    *value = (int)number;
    return NULL;
}

static const char *read_positive(double *value, const char *text, double most)
{
    return is_number(value, text, 1e-9, most)
               ? NULL
               : "a positive number with a decimal point, such as 0.25";
}

/* The place of a word among these, which end with NULL; or -1. */
static int find_word(const char *text, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (lfv_is_word(text, words[i]))
            return i;
    return -1;
}

#define FIND_WORD(text, ...) find_word(text, (const char *const[]){ __VA_ARGS__, NULL })

static const char *read_file(const char **file, const char *text, const char *kind)
{
    *file = text;
    return access(text, R_OK) ? kind : NULL;
}

/* Exactly so many whole numbers, each from 0 on, with one separator or spaces between them. */
static int are_numbers(int *values, int count, const char *text, char separator)
{
    for (int i = 0; i < count; i++) {
        char *end;
        const long value = strtol(text, &end, 10);

        if (end == text || value < 0 || value > INT32_MAX)
            return 0;
        values[i] = (int)value;
        text = end + strspn(end, " ");
        text += i + 1 < count && av_tolower(*text) == separator;
    }
    return !*text;
}

static const char *read_roi(Rectangle *roi, const char *text)
{
    int v[4];

    if (!are_numbers(v, 4, text, ',') || !v[2] || !v[3] ||
        FFMAX(FFMAX(v[0], v[1]), FFMAX(v[2], v[3])) > LFV_MAX_SIDE)
        return "X,Y,W,H in pixels, such as 100,50,640,480";
    *roi = (Rectangle){ v[0], v[1], v[2], v[3] };
    return NULL;
}

static const char *read_arenas(Options *o, const char *text)
{
    int v[2];

    o->arenas_file = NULL;
    o->columns = o->rows = 0;
    o->settings.nb_arenas = lfv_is_word(text, "none") ? 0 : UNSET;
    if (!o->settings.nb_arenas)
        return NULL;
    if (!are_numbers(v, 2, text, 'x'))
        return read_file(&o->arenas_file, text, "COLUMNSxROWS, none, or a file that can be read");
    o->columns = v[0];
    o->rows = v[1];
    return v[0] && v[1] && (int64_t)v[0] * v[1] <= LFV_MAX_REGIONS
               ? NULL
               : "from 1 to " AV_STRINGIFY(LFV_MAX_REGIONS) " arenas";
}

static const char *read_background(Options *o, const char *text)
{
    const int word = FIND_WORD(text, "median", "extreme", "none");

    o->background = word < 0 ? BACKGROUND_FILE : BACKGROUND_MEDIAN + word;
    o->background_file = NULL;
    return word < 0 ? read_file(&o->background_file, text,
                                "median, extreme, none, or a file that can be read")
                    : NULL;
}

static const char *read_swap(Options *o, const char *text)
{
    char *earlier = o->swaps;
    int v[3];

    if (!are_numbers(v, 3, text, ':') || v[1] == v[2])
        return "a frame and two different ids, such as 120:0:1";
    o->swaps =
        text_of("%s%s%d|%d|%d", earlier ? earlier : "", earlier ? "|" : "", v[0], v[1], v[2]);
    av_free(earlier);
    return NULL;
}

static const char *read_time(int64_t *time, const char *text, int64_t least)
{
    return av_parse_time(time, text, 1) < 0 || *time < least ? "a time, such as 90, 1.5 or 1:30"
                                                             : NULL;
}

static const char *read_rate(AVRational *rate, const char *text)
{
    return av_parse_ratio_quiet(rate, text, INT32_MAX) < 0 || rate->num <= 0 || rate->den <= 0
               ? "a number of frames a second, such as 200, 29.97 or 1/60"
               : NULL;
}

static const char *read_device(Options *o, const char *text)
{
    int index;

    o->device = text;
    if (!strcmp(text, "cpu") || !strcmp(text, "cuda") ||
        (av_strstart(text, "cuda:", &text) && are_numbers(&index, 1, text, 0)))
        return NULL;
    return "cpu, cuda or cuda:N";
}

static const char *read_option(Options *o, int letter, const char *text)
{
    static const char from_one[] = "a whole number from 1 on";
    Settings *s = &o->settings;
    int word;

    switch (letter) {
    case 'c':
        return read_whole(&s->count, text, 0, LFV_MAX_COUNT,
                          "a whole number up to " AV_STRINGIFY(LFV_MAX_COUNT));
    case 's':
        s->sign = LFV_SIGN_DARKER + (word = FIND_WORD(text, "darker", "lighter"));
        return word < 0 ? "darker or lighter" : NULL;
    case 't':
        return is_number(&s->threshold, text, -1e30, 1e30) ? NULL : "a level";
    case 'l':
        return is_number(&s->length, text, 1, LFV_MAX_SIDE) ? NULL
                                                            : "a length in pixels, from 1 on";
    case 'k':
        return (s->has_particles = FIND_WORD(text, "animals", "particles")) < 0
                   ? "animals or particles"
                   : NULL;
    case 'm':
        return read_positive(&s->max_step, text, 2 * LFV_MAX_SIDE);
    case 'g':
        return (s->has_gain = FIND_WORD(text, "off", "on")) < 0 ? "on or off" : NULL;
    case 'u':
        o->drift = word = FIND_WORD(text, "auto", "on", "off");
        return word < 0 ? "auto, on or off" : NULL;
    case 'j':
        return read_whole(&s->closing, text, 0, LFV_MAX_MASK,
                          "a whole number up to " AV_STRINGIFY(LFV_MAX_MASK));
    case 'e':
        return (s->drops_edge = FIND_WORD(text, "keep", "drop")) < 0 ? "keep or drop" : NULL;
    case 'b':
        return read_background(o, text);
    case 'r':
        return read_roi(&o->roi, text);
    case 'a':
        return read_arenas(o, text);
    case 'w':
        return read_swap(o, text);
    case 'S':
        return read_time(&o->start, text, 0);
    case 'D':
        return read_time(&o->duration, text, 1);
    case 'R':
        return read_rate(&o->rate, text);
    case 'C':
        return read_whole(&o->channel, text, 1, INT32_MAX, from_one);
    case 'Z':
        return read_whole(&o->slice, text, 1, INT32_MAX, from_one);
    case 'P':
        return read_whole(&o->position, text, 1, INT32_MAX, from_one);
    case 'z':
        return read_file(&o->zones_file, text, "a file that can be read");
    case 'x':
        return read_positive(&o->scale, text, 1e6);
    case 'n':
        return read_positive(&o->bin, text, 1e9);
    case 'v':
        o->video = word = FIND_WORD(text, "small", "full", "none");
        return word < 0 ? "small, full or none" : NULL;
    case 'd':
        return read_device(o, text);
    case 'i':
        o->ignore_errors = 1;
        return NULL;
    default:
        o->force = 1;
        return NULL;
    }
}

/* The same options in any order or spelling give the same text. A file counts by its contents. */
static char *describe(const Options *o)
{
    const char *const files[] = { o->background_file, o->arenas_file, o->zones_file };
    const Settings *s = &o->settings;
    AVBPrint text;

    text_begin(&text);
    av_bprintf(&text, PACKAGE_VERSION " %d %d %d %d %d %d %d %.9g %.9g %.9g", s->closing,
               s->drops_edge, s->sign, s->count, s->has_particles, s->has_gain, s->nb_arenas,
               s->threshold, s->length, s->max_step);
    av_bprintf(&text, " %d %d,%d,%d,%d %dx%d", o->background, o->roi.x, o->roi.y, o->roi.w,
               o->roi.h, o->columns, o->rows);
    av_bprintf(&text, " %" PRId64 " %" PRId64 " %d/%d %d %d %d %.9g %.9g %d", o->start, o->duration,
               o->rate.num, o->rate.den, o->channel, o->slice, o->position, o->scale, o->bin,
               o->video);
    for (int i = 0; i < LFV_COUNT(files); i++)
        av_bprintf(&text, " %s", files[i] ? fingerprint_of(files[i]).text : "-");
    return text_end(&text);
}

static Status take_names(Options *o, int count, char **names)
{
    const Settings *s = &o->settings;

    if (!count || (!o->is_batch && count > 2)) {
        fprintf(stderr, "%s%s\n", usage,
                count ? "Several videos need -o FOLDER." : "--help lists the options.");
        return STATUS_ERROR;
    }
    o->videos = names;
    o->nb_videos = o->is_batch ? count : 1;
    o->folder = !o->is_batch && count == 2 ? names[1] : o->folder;
    if (o->swaps && o->nb_videos > 1)
        return complain(STATUS_ERROR, "--swap corrects one video. Name only that one, with the "
                                      "same -o and the same other options.");
    if (s->has_particles == 1 && (s->count > 0 || o->columns || o->arenas_file))
        return complain(STATUS_ERROR, "Particles come and go, so --objects particles cannot be "
                                      "combined with --count or --arenas.");
    if (s->threshold < 0 && s->threshold != NO_THRESHOLD && o->background != BACKGROUND_NONE)
        return complain(STATUS_ERROR, "--threshold is a difference from the background, and cannot "
                                      "be negative. --sign says which way.");
    if (s->has_gain == 1 && o->background == BACKGROUND_NONE)
        return complain(STATUS_ERROR, "--gain on needs a background to compare the light with.");
    o->description = describe(o);
    return STATUS_DONE;
}

Status options_parse(Options *o, int argc, char **argv)
{
    int letter, index;

    *o = (Options){ .settings = { UNSET, UNSET, UNSET, UNSET, UNSET, UNSET, UNSET, NO_THRESHOLD,
                                  UNSET, UNSET, UNSET } };
    while ((letter = getopt_long(argc, argv, "ho:", known, &index)) >= 0) {
        const char *wanted;

        if (letter == 'h') {
            printf("%s%s", usage, help);
            return STATUS_DONE;
        }
        if (letter == '?')
            return complain(STATUS_ERROR, "--help lists the options.");
        if (letter == 'o') {
            o->folder = optarg;
            o->is_batch = 1;
        } else if ((wanted = read_option(o, letter, optarg))) {
            return complain(STATUS_ERROR, "--%s: '%s' is not %s.", known[index].name, optarg,
                            wanted);
        }
    }
    return take_names(o, argc - optind, argv + optind);
}

void options_free(Options *o)
{
    av_freep(&o->swaps);
    av_freep(&o->description);
}
