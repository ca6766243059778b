/*
 * Writes the text of the report around its figures.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "figures.h"
#include "report.h"
#include "text.h"

#define MOST_SUMMARY_ROWS 200

static const char head[] =
    "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
    "<meta name='viewport' content='width=device-width'>\n"
    "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; img-src data:; "
    "style-src 'unsafe-inline'\">\n"
    "<style>\n"
    "body{font:15px/1.45 system-ui,sans-serif;color:#1c2430;max-width:1100px;margin:16px "
    "auto;padding:0 16px}\n"
    "h1{font-size:24px;margin:0;overflow-wrap:anywhere}h2{font-size:18px;margin:24px 0 "
    "8px}p{margin:8px 0}\n"
    ".verdict{padding:8px 12px;border-left:5px solid #2a8a4a;background:#e9f6ed}\n"
    ".doubtful{border-color:#c8641a;background:#fdf1e4}\n"
    ".row{display:grid;gap:12px 16px;margin:12px "
    "0;grid-template-columns:repeat(auto-fit,minmax(min(380px,100%),1fr))}\n"
    ".small{grid-template-columns:repeat(auto-fill,minmax(220px,1fr))}\n"
    "figure{margin:0}svg{display:block;width:100%}figcaption{font-size:13px;color:#4a5566;margin-"
    "top:4px}\n"
    ".ramp{display:inline-block;width:90px;height:10px}\n"
    ".mark{fill:none;stroke:currentColor;stroke-width:1.5px;vector-effect:non-scaling-stroke}\n"
    ".ring{color:#ffb000;stroke-dasharray:5 4}\n"
    ".id{fill:#fff;stroke:#000;paint-order:stroke}\n"
    ".chart text{font-size:11px;fill:#4a5566}.grid{stroke:#dde2e9}\n"
    ".line{fill:none;stroke:#1f63b5;stroke-width:1.5;stroke-linejoin:round}\n"
    ".scroll{overflow:auto;max-height:420px}table{border-collapse:collapse;font-size:13px}\n"
    "th,td{padding:3px 10px;border-bottom:1px solid #dde2e9;text-align:left}\n"
    ".scroll th,.scroll td{text-align:right}\n"
    "pre{white-space:pre-wrap;overflow-wrap:anywhere;background:#f3f5f8;padding:10px;font-size:"
    "13px}\n"
    "</style>\n";

void print_findings(AVBPrint *text, const Scene *scene)
{
    const Settings *s = &scene->settings;

    if (s->count)
        av_bprintf(text, "%d object%s", s->count, s->count > 1 ? "s" : "");
    else
        av_bprintf(text, "%s that come and go", s->has_particles ? "particles" : "objects");
    if (s->nb_arenas)
        av_bprintf(text, " in each of %d arenas", s->nb_arenas);
    av_bprintf(text, ", about %.0f pixels long and %s than the background", s->length,
               s->sign == LFV_SIGN_DARKER ? "darker" : "lighter");
    if (scene->nb_clocks && scene->subtracts)
        av_bprintf(text, " (but not in the clock that is burnt into the picture)");
    if (scene->steadying.reference)
        av_bprintf(text,
                   " (in the first frame's coordinates, as the camera drifts by %.0f pixels, and "
                   "only where that stays in view)",
                   scene->steadying.drift);
    if (scene->is_motionless)
        av_bprintf(text, " (known by shape alone, as nothing moves)");
}

static void print_title(AVBPrint *page, const Report *r)
{
    const Judge *judge = &r->run->judge;
    const int nb_doubts = judge->nb_doubts;

    av_bprintf(page, "%s<title>", head);
    print_in_html(page, av_basename(r->command->video));
    av_bprintf(page, "</title></head><body>\n<h1>");
    print_in_html(page, r->command->video);
    av_bprintf(page, "</h1>\n<p class='verdict%s'>Tracked ", nb_doubts ? " doubtful" : "");
    print_findings(page, judge->scene);
    av_bprintf(page, ", through %" PRId64 " frames. ", judge->nb_frames);
    if (nb_doubts)
        av_bprintf(page,
                   "<b>There %s to doubt the results: <a href='#doubts'>see below</a>.</b></p>\n",
                   nb_doubts > 1 ? "are reasons" : "is a reason");
    else
        av_bprintf(page, "<b>The checks found no reason for doubt.</b></p>\n");
}

static void print_charts(AVBPrint *page, const Report *r)
{
    const Run *run = r->run;
    const double scale = r->command->options->scale;
    const int by_time = !run->is_untimed && run->last_time > run->first_time;
    char *title =
        text_of("<b>Speed,</b> in %s a %s: the mean of all objects.",
                scale ? "your unit of length" : "pixels", run->is_untimed ? "frame" : "second");
    Chart speed = { title, by_time ? "seconds" : "frame", by_time ? run->first_time : 0,
                    by_time ? run->last_time : (double)run->judge.nb_frames,
                    .count = r->overview->nb_intervals };
    Chart count = speed;

    count.title = "<b>Count:</b> the objects that are tracked.";
    for (int i = 0; i < speed.count; i++) {
        const Interval *interval = &r->overview->intervals[i];

        speed.values[i] = interval->duration > 0
                              ? (scale ? scale : 1) * interval->distance / interval->duration
                              : NAN;
        count.values[i] = interval->nb_rows / interval->nb_frames;
    }
    print_chart(page, &speed);
    print_chart(page, &count);
    av_free(title);
}

static Status print_moments(AVBPrint *page, const Report *r, const Moment *moments, int count,
                            int are_ringed)
{
    Status status = STATUS_DONE;

    av_bprintf(page, "<div class='row small'>\n");
    for (int i = 0; !status && i < count; i++)
        status = moments[i].picture
                     ? print_moment(page, &moments[i], are_ringed, r->overview, r->run)
                     : STATUS_DONE;
    av_bprintf(page, "</div>\n");
    return status;
}

static Status print_doubts(AVBPrint *page, const Report *r)
{
    const Doubt *doubts = r->run->judge.doubts;
    int count = 0;

    for (const Doubt *doubt = doubts; doubt < doubts + NB_DOUBT_KINDS; doubt++) {
        if (!doubt->why)
            continue;
        av_bprintf(page, "%s<p class='verdict doubtful'>",
                   count++ ? "" : "<h2 id='doubts'>Doubts</h2>\n");
        print_in_html(page, doubt->why);
        for (int i = 0;
             doubt->nb_episodes > MAX_PICTURES && i < FFMIN(doubt->nb_episodes, MAX_EPISODES); i++)
            av_bprintf(page, "%s%" PRId64, i ? ", " : "<br>It begins at the frames ",
                       doubt->episodes[i].frame);
        av_bprintf(page, "%s</p>\n",
                   doubt->nb_episodes > MAX_EPISODES   ? " and later ones."
                   : doubt->nb_episodes > MAX_PICTURES ? "."
                                                       : "");
        if (print_moments(page, r, doubt->episodes, MAX_PICTURES, 1))
            return STATUS_ERROR;
    }
    return STATUS_DONE;
}

/* Its cells are only names and numbers. */
static Status print_summary(AVBPrint *page, const Report *r)
{
    FILE *file = fopen(r->summary, "re");
    char line[1024];
    int count = 0;

    if (!file)
        return complain(STATUS_ERROR, "'%s' cannot be read: %s.", r->summary, strerror(errno));
    av_bprintf(page, "<h2>Summary</h2>\n<div class='scroll'><table id='summary'>\n");
    for (; count <= MOST_SUMMARY_ROWS && fgets(line, sizeof(line), file); count++) {
        av_bprintf(page, "<tr>");
        for (const char *cell = line; *cell;
             cell += cell[strcspn(cell, ",\n")] ? strcspn(cell, ",\n") + 1 : strlen(cell))
            av_bprintf(page, count ? "<td>%.*s</td>" : "<th>%.*s</th>", (int)strcspn(cell, ",\n"),
                       cell);
        av_bprintf(page, "</tr>\n");
    }
    av_bprintf(
        page, "</table></div>\n<p>Lengths are in %s. %s%s</p>\n",
        r->command->options->scale ? "your unit" : "pixels",
        r->run->is_untimed
            ? "The video states no frame rate, so there are no seconds or speeds: give --rate. "
            : "",
        fgetc(file) != EOF ? "These are the first rows of summary.csv." : "");
    fclose(file);
    return STATUS_DONE;
}

static void print_setting(AVBPrint *page, const char *option, char *value, const char *meaning)
{
    av_bprintf(page, "<tr><th>%s</th><td>", option);
    print_in_html(page, value);
    av_bprintf(page, "</td><td>%s</td></tr>\n", meaning);
    av_free(value);
}

static const char *background_of(const Report *r)
{
    const Options *o = r->command->options;

    if (!r->command->scene->subtracts)
        return "none";
    return o->background_file                    ? o->background_file
           : o->background == BACKGROUND_EXTREME ? "extreme"
           : o->background == BACKGROUND_MEDIAN || r->command->scene->settings.has_particles
               ? "median"
               : "the median, without animals that rest";
}

static void print_settings(AVBPrint *page, const Report *r)
{
    const Scene *scene = r->command->scene;
    const Settings *s = &scene->settings;

    av_bprintf(page, "<h2>Settings</h2>\n<table id='settings'>\n");
    print_setting(page, "--objects", text_of("%s", s->has_particles ? "particles" : "animals"),
                  "Particles are small and round, and come in crowds.");
    print_setting(page, "--count", text_of("%d", s->count),
                  "The objects in each arena, or 0 if they come and go.");
    print_setting(page, "--sign", text_of("%s", s->sign == LFV_SIGN_DARKER ? "darker" : "lighter"),
                  "How they differ from the background.");
    print_setting(page, "--threshold",
                  s->threshold == NO_THRESHOLD ? text_of("from the noise")
                                               : text_of("%.6g", s->threshold),
                  scene->subtracts || s->has_particles ? "By how many levels, at least."
                                                       : "The level that they pass.");
    print_setting(page, "--size", text_of("%.0f", s->length), "The length of a body, in pixels.");
    print_setting(page, "--max-step", text_of("%g", s->max_step),
                  "How far an object may be from where it is expected, in pixels.");
    print_setting(page, "--join", text_of("%d", s->closing),
                  "The widest gap between the pieces of a body that is bridged, in pixels.");
    print_setting(page, "--edge", text_of("%s", s->drops_edge ? "drop" : "keep"),
                  "What touches the border, such as a hand.");
    print_setting(page, "--background", text_of("%s", background_of(r)),
                  "What each frame is compared with. It is saved as background.png.");
    print_setting(page, "--gain", text_of("%s", s->has_gain && scene->subtracts ? "on" : "off"),
                  "Whether changes of light are undone.");
    print_setting(
        page, "--drift", text_of("%s", scene->steadying.reference ? "on" : "off"),
        "Whether a camera that moves is corrected. Each frame is then moved onto reference.png.");
    print_setting(page, "--arenas", s->nb_arenas ? text_of("%d", s->nb_arenas) : text_of("none"),
                  "Wells that no object leaves. Those that were found are saved as arenas.png.");
    av_bprintf(page, "</table>\n<p>This command repeats the measurement:</p>\n<pre id='command'>");
    print_in_html(page, r->shell_command);
    av_bprintf(page, "</pre>\n<p>Made by lavfi-vision " PACKAGE_VERSION ".</p>\n");
}

Status print_report(AVBPrint *page, const Report *r)
{
    print_title(page, r);
    av_bprintf(page, "<div class='row'>\n");
    if (print_paths(page, r->overview, r->run) || print_occupancy(page, r->overview, r->run))
        return STATUS_ERROR;
    print_charts(page, r);
    av_bprintf(page, "</div>\n");
    if (print_doubts(page, r))
        return STATUS_ERROR;
    av_bprintf(page, "<h2>Close-ups</h2>\n%s",
               r->command->scene->settings.has_particles ? "" : "<p>A dot marks the head.</p>\n");
    if (print_moments(page, r, r->run->examples, NB_EXAMPLES, 0) || print_summary(page, r))
        return STATUS_ERROR;
    print_settings(page, r);
    av_bprintf(page, "</body></html>\n");
    return STATUS_DONE;
}
