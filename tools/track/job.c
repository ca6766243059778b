/*
 * The steps for one video: sample, choose, run, judge, and write.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "vision/track/swaps.h"
#include "files.h"
#include "gpu.h"
#include "graph.h"
#include "heading.h"
#include "job.h"
#include "report.h"
#include "table.h"
#include "text.h"

typedef struct Job {
    Options options; ///< the user's, with the region that stays in view
    Sample sample;
    Scene scene;
    Folder folder;
    Command command;
    char *shell_command;
    Run run;
    Overview overview;
} Job;

char *stem_of(const char *video)
{
    char *copy = text_of("%s", video), *stem, *dot;

    for (size_t length = strlen(copy); length > 1 && copy[length - 1] == '/';)
        copy[--length] = 0;
    stem = text_of("%s", av_basename(copy));
    if ((dot = strrchr(stem, '.')) && dot > stem)
        *dot = 0;
    av_free(copy);
    return stem;
}

Status identify_video(Receipt *receipt, const char *video)
{
    *receipt = (Receipt){ fingerprint_of(video), { "-" } };
    av_strlcpy(receipt->name, video, sizeof(receipt->name));
    if (*receipt->video.text)
        return STATUS_DONE;
    if (access(video, F_OK) && strcmp(video, "-") != 0 && !strstr(video, "://"))
        return complain(STATUS_ERROR, "'%s' is not a file: %s.", video, strerror(errno));
    return complain(STATUS_ERROR,
                    "'%s' is not a file, or a folder of files. It is read several times, so a pipe "
                    "or a camera will not do.",
                    video);
}

/* A grid divides the region, and so that must stay as it is. */
static Rectangle region_in_view(const Options *o, Rectangle view)
{
    const Rectangle roi = o->roi.w ? o->roi : view;
    const int x = FFMAX(roi.x, view.x), y = FFMAX(roi.y, view.y);
    const Rectangle both = { x, y, FFMIN(roi.x + roi.w, view.x + view.w) - x,
                             FFMIN(roi.y + roi.h, view.y + view.h) - y };

    return o->columns || both.w < 1 || both.h < 1 ? o->roi : both;
}

/* Where all things move alike, or are particles, it may be a flow and not the camera that moves. */
static Status look_at(Job *job, const char *video, const Settings *settings, const Options *o)
{
    const int is_wanted = o->drift == DRIFT_ON;
    Steadying steadying = { 0 };
    Status status = sample_take(&job->sample, video, o);

    job->options = *o;
    if (!status && o->drift != DRIFT_OFF)
        steady_sample(&steadying, &job->sample, is_wanted);
    if (steadying.reference) {
        job->options.roi = region_in_view(o, steadying.in_view);
        status =
            choose(&job->scene, &job->sample, settings, &job->options, is_wanted ? video : NULL);
        job->scene.steadying = steadying;
        if (is_wanted || (status != STATUS_NOTHING_FOUND && !job->scene.settings.has_particles))
            return status;
        job->options = *o;
        scene_free(&job->scene);
        sample_free(&job->sample);
        status = sample_take(&job->sample, video, o);
    } else if (!status && is_wanted) {
        return complain(STATUS_ERROR,
                        "--drift on: the frames of '%s' cannot be registered. The scene must have "
                        "texture in both "
                        "directions, and stay within a quarter of the picture.",
                        video);
    }
    return status ? status : choose(&job->scene, &job->sample, settings, o, video);
}

Status survey_video(Settings *chosen, const char *video, const Options *o)
{
    Job job = { 0 };
    Receipt receipt;
    Status status = identify_video(&receipt, video);

    if (!status && !(status = look_at(&job, video, &o->settings, o)))
        *chosen = job.scene.settings;
    sample_free(&job.sample);
    scene_free(&job.scene);
    return status;
}

static Status save_picture(const char *path, const AVFrame *frame)
{
    AVPacket *file;
    const int ret = encode_picture(&file, frame, "format=gray|gray16be|rgb24", AV_CODEC_ID_PNG);
    const Status status =
        ret < 0 ? complain(STATUS_ERROR, "'%s' cannot be made: %s", path, ffmpeg_error(ret))
                : write_file(path, file->data, file->size);

    av_packet_free(&file);
    return status;
}

/* The command writes beside the results, whose further columns it could not give. */
static void announce(Job *job)
{
    const char *folder = job->folder.path;
    char *paths[] = { result_path(folder, RESULT_BACKGROUND), result_path(folder, RESULT_ARENAS),
                      text_of("%s/repeated-track.csv", folder),
                      text_of("%s/repeated-summary.csv", folder),
                      result_path(folder, RESULT_REFERENCE) };
    Command command = job->command;
    AVBPrint findings;
    char *sentence;

    command.background = paths[0];
    command.arenas = paths[1];
    command.rows = paths[2];
    command.summary = paths[3];
    command.reference = paths[4];
    job->shell_command = shell_command(&command);
    text_begin(&findings);
    print_findings(&findings, &job->scene);
    printf("Tracking %s. This command does the same:\n%s\n", sentence = text_end(&findings),
           job->shell_command);
    fflush(stdout);
    av_free(sentence);
    for (int i = 0; i < LFV_COUNT(paths); i++)
        av_free(paths[i]);
}

static Status run(Job *job, const char *video, const Options *o)
{
    char *const *drafts = job->folder.drafts;
    const Scene *scene = &job->scene;
    AVBufferRef *gpu;

    if (gpu_get(&gpu) ||
        (scene->subtracts && save_picture(drafts[RESULT_BACKGROUND], scene->background->frame)) ||
        (scene->wells.count && save_picture(drafts[RESULT_ARENAS], scene->wells.labels->frame)) ||
        (scene->steadying.reference &&
         save_picture(drafts[RESULT_REFERENCE], scene->steadying.reference->frame)) ||
        rows_open(&job->run.rows, drafts[SCRATCH_ROWS]))
        return STATUS_ERROR;
    gpu = job->sample.suits_gpu ? gpu : NULL;
    job->command = (Command){ scene,
                              &job->sample,
                              o,
                              video,
                              !!gpu,
                              drafts[RESULT_BACKGROUND],
                              drafts[RESULT_ARENAS],
                              drafts[SCRATCH_STATS],
                              drafts[RESULT_SUMMARY],
                              drafts[RESULT_REFERENCE] };
    job->run.judge = (Judge){ scene };
    announce(job);
    return run_video(&job->run, &job->command, gpu, drafts[RESULT_MARKED]);
}

/* Else a mistyped swap would seem to have been made. */
static Status check_swaps(const Job *job, const Options *o)
{
    const Judge *judge = &job->run.judge;
    LFVSwaps swaps = { 0 };
    LFVError err;

    if (o->swaps)
        lfv_swaps_parse(&swaps, o->swaps, &err);
    for (const LFVSwap *s = swaps.list; s < swaps.list + swaps.count; s++) {
        if (s->frame >= judge->nb_frames)
            return complain(STATUS_ERROR,
                            "--swap: there is no frame %" PRId64 "; the last is %" PRId64 ".",
                            s->frame, judge->nb_frames - 1);
        if (judge_expected(judge) && FFMAX(s->a, s->b) >= judge_expected(judge) && !o->arenas_file)
            return complain(STATUS_ERROR, "--swap: there is no id %" PRId64 "; the last is %d.",
                            FFMAX(s->a, s->b), judge_expected(judge) - 1);
    }
    return STATUS_DONE;
}

static Status write_report(const Job *job)
{
    const Report report = { &job->command, job->shell_command, &job->run, &job->overview,
                            job->folder.drafts[RESULT_SUMMARY] };
    AVBPrint page;
    Status status;
    char *text;

    text_begin(&page);
    status = print_report(&page, &report);
    text = text_end(&page);
    if (!status)
        status = write_file(job->folder.drafts[RESULT_REPORT], text, strlen(text));
    av_free(text);
    return status;
}

static Status write_results(Job *job, const Options *o)
{
    char *const *drafts = job->folder.drafts;
    const Settings *s = &job->scene.settings;
    const Rows *rows = &job->run.rows;

    if ((!s->has_particles && find_headings(rows, s->length)) ||
        overview_make(&job->overview, &job->run) ||
        write_table(
            drafts[RESULT_TRACK], drafts[SCRATCH_STATS], rows,
            (AddedColumns){ !s->has_particles, o->scale * job->overview.aspect, o->scale }) ||
        save_picture(drafts[RESULT_PATHS], job->overview.paths))
        return STATUS_ERROR;
    return write_report(job);
}

static Status finish(Job *job, Receipt *receipt, const Options *o)
{
    Judge *judge = &job->run.judge;

    if (!judge->nb_rows)
        return complain(
            STATUS_NOTHING_FOUND,
            "In '%s', nothing convincing was found: no frame has an object with these settings.",
            receipt->name);
    judge_conclude(judge);
    receipt->nb_doubts = judge->nb_doubts;
    if (check_swaps(job, o) || write_results(job, o) || folder_publish(&job->folder, receipt, o))
        return STATUS_ERROR;
    printf(
        "%" PRId64 " id%s, in %" PRId64 " rows. The results are in %s; open report.html first.\n",
        judge_nb_ids(judge), judge_nb_ids(judge) > 1 ? "s" : "", judge->nb_rows, job->folder.path);
    if (job->run.is_untimed)
        printf("The video states no frame rate, so the summary has no seconds or speeds. Give "
               "--rate.\n");
    doubts_print(judge->doubts, receipt->name);
    return receipt->nb_doubts ? STATUS_DOUBTFUL : STATUS_DONE;
}

Status track_video(Receipt *receipt, const char *folder, const Settings *settings, const Options *o)
{
    Job *job = must(av_mallocz(sizeof(*job)));
    Status status;

    if (!(status = folder_open(&job->folder, folder)) &&
        !(status = folder_check(folder, receipt, o))) {
        printf("Looking at %s\n", receipt->name);
        fflush(stdout);
        if (!(status = look_at(job, receipt->name, settings, o)) &&
            !(status = run(job, receipt->name, &job->options)))
            status = finish(job, receipt, o);
    }
    overview_free(&job->overview);
    run_free(&job->run);
    folder_close(&job->folder);
    scene_free(&job->scene);
    sample_free(&job->sample);
    av_free(job->shell_command);
    av_free(job);
    return status;
}
