/*
 * Several videos are surveyed, and the settings of the most typical one serve for all. They are
 * kept in the folder, so that videos which are added later are measured in the same way.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "vision/base/parse.h"
#include "agreeing.h"
#include "files.h"
#include "job.h"
#include "text.h"

#define SURVEYED 5

/* The file has a line that describes the options, and a line of these numbers. */
#define NB_NUMBERS 11

static char *text_of_settings(const Settings *s, const Options *o)
{
    return text_of("%s\n%d %d %d %d %d %d %d %.15g %.15g %.15g %.15g\n", o->description, s->sign,
                   s->count, s->has_particles, s->has_gain, s->nb_arenas, s->closing, s->drops_edge,
                   s->threshold, s->length, s->area, s->max_step);
}

/* Returns whether the text has settings for these options. */
static int parse_settings(Settings *s, const char *text, const Options *o)
{
    double v[NB_NUMBERS];
    char line[512];
    LFVError err;

    if (!av_strstart(text, o->description, &text) || *text != '\n')
        return 0;
    av_strlcpy(line, text + 1, FFMIN(strcspn(text + 1, "\n") + 1, sizeof(line)));
    if (lfv_parse_list("settings", line, v, NB_NUMBERS, &err) != NB_NUMBERS)
        return 0;
    *s = (Settings){ (int)v[0], (int)v[1], (int)v[2], (int)v[3], (int)v[4], (int)v[5],
                     (int)v[6], v[7],      v[8],      v[9],      v[10] };
    return 1;
}

static int read_settings(Settings *s, const char *path, const Options *o)
{
    FILE *file = fopen(path, "re");
    char text[2048] = "";
    const int is_read = file && fread(text, 1, sizeof(text) - 1, file) > 0;

    if (file)
        fclose(file);
    return is_read && parse_settings(s, text, o);
}

/* Another kind of setting counts for more than any other threshold or size. */
static double difference(const Settings *a, const Settings *b)
{
    const int nb_other = (a->sign != b->sign) + (a->count != b->count) +
                         (a->has_particles != b->has_particles) + (a->nb_arenas != b->nb_arenas);

    return 4 * nb_other + fabs(a->area - b->area) / (a->area + b->area) +
           fabs(a->threshold - b->threshold) / fmax(fabs(a->threshold) + fabs(b->threshold), 1e-30);
}

static const Settings *most_typical(const Settings *list, int count)
{
    const Settings *best = list;
    double least = INFINITY;

    for (const Settings *s = list; s < list + count; s++) {
        double sum = 0;

        for (int k = 0; k < count; k++)
            sum += difference(s, &list[k]);
        best = sum < least ? s : best;
        least = fmin(sum, least);
    }
    return best;
}

/* Of each fifth of the list, the first video that can be used. Its own turn will tell of one that
 * cannot. */
static int survey(Settings *settings, const Options *o)
{
    Settings list[SURVEYED];
    int count = 0;

    printf("Choosing the settings for all videos\n");
    fflush(stdout);
    keep_quiet(1);
    for (int64_t part = 0; part < SURVEYED; part++) {
        for (int64_t i = o->nb_videos * part / SURVEYED; i < o->nb_videos * (part + 1) / SURVEYED;
             i++) {
            if (!survey_video(&list[count], o->videos[i], o)) {
                count++;
                break;
            }
        }
    }
    keep_quiet(0);
    if (count)
        *settings = *most_typical(list, count);
    return count;
}

Status agree_on_settings(Settings *settings, Fingerprint *signature, const Options *o)
{
    char *path = text_of("%s/.settings", o->folder), *draft = text_of("%s.new", path), *text;
    Status status = STATUS_DONE;
    int is_new;

    *settings = o->settings;
    is_new = !read_settings(settings, path, o) && survey(settings, o);
    text = text_of_settings(settings, o);
    /* This run is to have the very numbers that a later one will read. */
    parse_settings(settings, text, o);
    *signature = fingerprint_of_text(text);
    if (is_new)
        status = replace_file(path, draft, text, strlen(text));
    av_free(path);
    av_free(draft);
    av_free(text);
    return status;
}
