/*
 * Writes filter graphs.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "vision/track/sharing.h"
#include "command.h"
#include "files.h"
#include "particles.h"
#include "text.h"

#define CROWD       100 /* objects, whose ids and trails would hide the picture */
#define SMALL_BODY  20  /* pixels in the marked video; an ellipse would hide it */
#define FAINT_BLOBS 8192

static const char *suffix_of(const Command *c)
{
    return c->uses_gpu ? "_cuda" : "";
}

static void print_path_option(AVBPrint *graph, const char *name, const char *path)
{
    av_bprintf(graph, "%s=", name);
    print_path_in_graph(graph, path);
}

void print_roi(AVBPrint *graph, const Options *o)
{
    if (o->roi.w)
        av_bprintf(graph, ":roi_x=%d:roi_y=%d:roi_w=%d:roi_h=%d", o->roi.x, o->roi.y, o->roi.w,
                   o->roi.h);
}

void print_given_arenas(AVBPrint *graph, const Options *o)
{
    if (o->arenas_file)
        print_path_option(graph, ":arenas=1:regions", o->arenas_file);
    else if (o->columns)
        av_bprintf(graph, ":arenas=1:grid=%dx%d", o->columns, o->rows);
}

static void print_place(AVBPrint *graph, const Command *c)
{
    print_roi(graph, c->options);
    if (c->scene->wells.count)
        print_path_option(graph, ":arenas=1:regions", c->arenas);
    else
        print_given_arenas(graph, c->options);
}

static void print_gray(AVBPrint *graph, const Command *c)
{
    av_bprintf(graph, "convert%s=%s", suffix_of(c), c->sample->to_gray);
    if (!c->scene->steadying.reference)
        return;
    av_bprintf(graph, ",register%s", suffix_of(c));
    print_path_option(graph, "=file", c->reference);
    print_steadying(graph, &c->scene->steadying);
}

/* From gray to what is thresholded, with a comma after each filter. */
static void print_difference(AVBPrint *graph, const Command *c)
{
    const Settings *s = &c->scene->settings;

    if (c->scene->subtracts) {
        av_bprintf(graph, "background%s", suffix_of(c));
        print_path_option(graph, "=file", c->background);
        av_bprintf(graph, ":sign=%s%s,", s->sign == LFV_SIGN_DARKER ? "darker" : "lighter",
                   s->has_gain ? ":gain=1" : "");
    }
    if (!s->has_particles)
        av_bprintf(graph, "gaussian%s=%g,", suffix_of(c), BLUR);
    if (s->closing)
        av_bprintf(graph, "morphology%s=%s:size=%d,", suffix_of(c),
                   scene_is_inverted(c->scene) ? "open" : "close", s->closing);
}

/* The filter blobs, with the options that say what passes. */
static void print_blobs(AVBPrint *graph, const Command *c, int difference)
{
    av_bprintf(graph, "blobs%s=%d%s:min_area=%.0f", suffix_of(c), scene_level(c->scene, difference),
               scene_is_inverted(c->scene) ? ":invert=1" : "", ceil(c->scene->settings.area / 5));
    print_place(graph, c);
}

static void print_spots(AVBPrint *graph, const Command *c)
{
    const Settings *s = &c->scene->settings;

    av_bprintf(graph, "spots%s=%d", suffix_of(c), spot_diameter(s));
    if (scene_is_inverted(c->scene))
        av_bprintf(graph, ":invert=1");
    if (s->threshold != NO_THRESHOLD)
        av_bprintf(graph, ":threshold=%.9g", s->threshold * c->sample->scale);
    av_bprintf(graph, ":max_gap=3");
    print_roi(graph, c->options);
}

static void print_tracker(AVBPrint *graph, const Command *c)
{
    const Settings *s = &c->scene->settings;
    const Options *o = c->options;

    if (s->has_particles)
        print_spots(graph, c);
    else
        print_blobs(graph, c, c->scene->threshold);
    if (s->drops_edge)
        av_bprintf(graph, ":edge=drop");
    /* A blob that is far larger than all the objects together is a hand. */
    if (s->count)
        av_bprintf(graph, ":max_area=%.0f:count=%d",
                   fmin(s->area * (1.5 * FFMIN(s->count, LFV_MAX_SHARERS) + 2.5), INT32_MAX),
                   s->count);
    else
        av_bprintf(graph, ":track=1");
    av_bprintf(graph, ":max_distance=%.9g", s->max_step);
    if (o->swaps)
        av_bprintf(graph, ":swap=%s", o->swaps);
    if (o->zones_file)
        print_path_option(graph, ":zones", o->zones_file);
    if (o->scale)
        av_bprintf(graph, ":scale=%.15g", o->scale);
    if (o->bin)
        av_bprintf(graph, ":summary_bin=%.15g", o->bin);
    print_path_option(graph, ":stats_file", c->rows);
    print_path_option(graph, ":summary_file", c->summary);
}

/* The ffmpeg beside this program has the filters. Its bare name serves only if the PATH leads
 * there. */
static void print_ffmpeg(AVBPrint *line)
{
    char *self = realpath("/proc/self/exe", NULL), *ours = text_of("%s/ffmpeg", av_dirname(self));
    const char *folders = getenv("PATH");
    struct stat info;
    int is_found = stat(ours, &info) < 0;

    while (!is_found && folders && *folders) {
        const int length = (int)strcspn(folders, ":");
        char *candidate = text_of("%.*s/ffmpeg", length, folders);

        is_found = is_same_file(candidate, ours);
        folders = stat(candidate, &info) < 0 && folders[length] ? folders + length + 1 : NULL;
        av_free(candidate);
    }
    print_shell_word(line, is_found ? "ffmpeg" : ours);
    av_free(ours);
    free(self);
}

char *shell_command(const Command *c)
{
    AVBPrint graph, line;
    char *text;

    text_begin(&graph);
    print_source(&graph, c->video, c->options, suffix_of(c));
    av_bprintf(&graph, ",");
    print_gray(&graph, c);
    av_bprintf(&graph, ",");
    print_difference(&graph, c);
    print_tracker(&graph, c);

    text_begin(&line);
    print_ffmpeg(&line);
    av_bprintf(&line, " -lavfi ");
    print_shell_word(&line, text = text_end(&graph));
    av_bprintf(&line, " -f null -");
    av_free(text);
    return text_end(&line);
}

/* A deep picture seldom fills its range, and would look black. */
static void print_stretch(AVBPrint *graph, const Command *c)
{
    const Picture *picture = c->sample->pictures[c->sample->count / 2];
    const int reach = c->scene->settings.sign == LFV_SIGN_LIGHTER ? 1 : -1;
    const int object =
        picture_quantile(picture, 0.5) + (int)(reach * c->scene->threshold / THRESHOLD_SHARE);
    const int black = FFMAX(FFMIN(picture_quantile(picture, 0.001), object), 0);
    const int white = FFMAX3(picture_quantile(picture, 0.999), object, black + 1);

    av_bprintf(graph, "lut%s=c0=(val-%d)*65280/%d", suffix_of(c), black, white - black);
}

static void print_marking(AVBPrint *graph, const Command *c)
{
    const Settings *s = &c->scene->settings;
    const LFVSpec *spec = &c->scene->background->spec;
    const int w = c->options->video == VIDEO_SMALL ? FFMIN(spec->w, SMALL_WIDTH) : spec->w;
    const int even_w = FFMAX(w & ~1, 2),
              even_h = FFMAX((int)av_rescale(spec->h, w, spec->w) & ~1, 2);
    const int is_crowd = s->has_particles || s->count * FFMAX(s->nb_arenas, 1) > CROWD;
    const int is_small = s->length * w < SMALL_BODY * spec->w;

    av_bprintf(graph, "[to_mark]");
    if (!c->uses_gpu) {
        av_bprintf(graph, "scale=%d:%d:flags=bilinear:out_range=limited,format=yuv420p", even_w,
                   even_h);
    } else {
        av_bprintf(graph, "convert_cuda=yuv420p:range=limited");
        if (spec->w > 2 * w)
            av_bprintf(graph, ",gaussian_cuda=%g", 0.4 * spec->w / w);
        if (even_w != spec->w || even_h != spec->h)
            av_bprintf(graph, ",warp_cuda=w=%d:h=%d", even_w, even_h);
    }
    av_bprintf(graph,
               "[small];[small][marks]copymarks,drawmarks%s=%s:color=red,%sbuffersink@marked;",
               suffix_of(c),
               is_crowd   ? "ellipse:thickness=1"
               : is_small ? "id+trail"
                          : "ellipse+id+trail",
               c->uses_gpu ? "download_cuda," : "");
}

char *running_graph(const Command *c)
{
    const int marks = c->options->video != VIDEO_NONE,
              is_shallow = c->scene->background->spec.fmt.depth == 8;
    AVBPrint graph;

    text_begin(&graph);
    print_source(&graph, c->video, c->options, suffix_of(c));
    if (is_shallow && !c->scene->steadying.reference) {
        av_bprintf(&graph, ",split[video][for_eye];[video]");
        print_gray(&graph, c);
        av_bprintf(&graph, "[gray];");
    } else {
        av_bprintf(&graph, ",");
        print_gray(&graph, c);
        av_bprintf(&graph, is_shallow ? ",split[gray]" : ",split[gray][deep];[deep]");
        if (!is_shallow)
            print_stretch(&graph, c);
        av_bprintf(&graph, "[for_eye];");
    }
    av_bprintf(&graph, "[gray]");
    print_difference(&graph, c);
    if (!c->scene->settings.has_particles) {
        av_bprintf(&graph, "split[to_track][to_check];[to_check]");
        print_blobs(&graph, c, c->scene->faint_threshold);
        av_bprintf(&graph, ":weight=excess:max_blobs=%d,buffersink@faint;[to_track]", FAINT_BLOBS);
    }
    print_tracker(&graph, c);
    if (marks) {
        av_bprintf(&graph, ",split[marks][found];[for_eye]split[to_mark][picture];");
        print_marking(&graph, c);
    }
    av_bprintf(&graph, marks ? "[found]buffersink@found;[picture]buffersink@picture"
                             : ",buffersink@found;[for_eye]buffersink@picture");
    return text_end(&graph);
}
