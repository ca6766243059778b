/*
 * Gives each video a subfolder, skips those that are finished, and goes on past those that fail.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <libavutil/dict.h>

#include "agreeing.h"
#include "batch.h"
#include "files.h"
#include "job.h"
#include "joining.h"
#include "text.h"

typedef struct Batch {
    const Options *options;
    Settings settings;
    Fingerprint signature; ///< of those and of the options
    AVDictionary *taken;   ///< the subfolders of this run's videos so far
    int nb_with_status[STATUS_DOUBTFUL + 1], nb_skipped;
} Batch;

static char *name_of_parent(const char *video)
{
    char *copy = text_of("%s", video), *parent = realpath(av_dirname(copy), NULL);
    char *name = text_of("%s", parent ? av_basename(parent) : "");

    free(parent);
    av_free(copy);
    return name;
}

/* Labs use one name for many videos. The first to come gets it, and the others get longer ones. */
static char *find_subfolder(const Batch *b, const Receipt *video)
{
    const Options *o = b->options;
    char *stem = stem_of(video->name), *parent = name_of_parent(video->name);
    /* A name of dots would lead out of the folder, or be hidden. */
    char *choices[] = { text_of("%s/%s%s", o->folder,
                                *stem == '.' || !strcmp(stem, "/") ? "video" : "", stem),
                        text_of("%s/%s-%s", o->folder, parent, stem),
                        text_of("%s/%s-%.8s", o->folder, stem, video->video.text) };
    int chosen = -1;
    Receipt found;

    for (int i = 0; chosen < 0 && i < LFV_COUNT(choices); i++)
        if (!av_dict_get(b->taken, choices[i], NULL, AV_DICT_MATCH_CASE) &&
            receipt_read(&found, choices[i]) && !strcmp(found.video.text, video->video.text))
            chosen = i;
    for (int i = 0; chosen < 0; i++) {
        const int is_replaced =
            o->force && (!receipt_read(&found, choices[i]) || !strcmp(found.name, video->name));

        if (i == LFV_COUNT(choices) - 1 ||
            (!av_dict_get(b->taken, choices[i], NULL, AV_DICT_MATCH_CASE) &&
             (is_replaced || !has_foreign_results(choices[i], &video->video, o))))
            chosen = i;
    }
    for (int i = 0; i < LFV_COUNT(choices); i++)
        if (i != chosen)
            av_free(choices[i]);
    av_free(stem);
    av_free(parent);
    return choices[chosen];
}

static int is_finished(const Batch *b, const char *folder, const Receipt *video, Receipt *found)
{
    int is_whole = !b->options->swaps && receipt_read(found, folder) &&
                   !strcmp(found->video.text, video->video.text) &&
                   !strcmp(found->settings.text, b->signature.text);

    for (int result = RESULT_TRACK; is_whole && result <= RESULT_SUMMARY; result++) {
        char *path = result_path(folder, result);

        is_whole = !access(path, F_OK);
        av_free(path);
    }
    return is_whole;
}

static void take_video(Batch *b, const char *video)
{
    Receipt receipt, found;
    char *folder;

    if (identify_video(&receipt, video)) {
        b->nb_with_status[STATUS_ERROR]++;
        return;
    }
    receipt.settings = b->signature;
    folder = find_subfolder(b, &receipt);
    av_dict_set(&b->taken, folder, "", AV_DICT_MATCH_CASE);
    if (is_finished(b, folder, &receipt, &found)) {
        printf("%s is finished already%s.\n", video,
               found.nb_doubts ? ", with doubts: see its report.html" : "");
        b->nb_skipped++;
    } else {
        b->nb_with_status[track_video(&receipt, folder, &b->settings, b->options)]++;
    }
    av_free(folder);
}

static Status track_all(Batch *b)
{
    const Options *o = b->options;
    const int *count = b->nb_with_status;
    Status status;

    if ((status = check_joined_summary(o)) ||
        (status = agree_on_settings(&b->settings, &b->signature, o)))
        return status;
    for (int i = 0; i < o->nb_videos; i++) {
        printf("== Video %d of %d\n", i + 1, o->nb_videos);
        take_video(b, o->videos[i]);
    }
    status = join_summaries(o->folder, &b->signature);
    printf("== %d done, %d doubtful, %d with nothing found, %d failed, %d skipped\n",
           count[STATUS_DONE], count[STATUS_DOUBTFUL], count[STATUS_NOTHING_FOUND],
           count[STATUS_ERROR], b->nb_skipped);
    return status || count[STATUS_ERROR] ? STATUS_ERROR
           : count[STATUS_DOUBTFUL]      ? STATUS_DOUBTFUL
           : count[STATUS_NOTHING_FOUND] ? STATUS_NOTHING_FOUND
                                         : STATUS_DONE;
}

Status track_batch(const Options *o)
{
    Batch b = { o };
    int lock;
    Status status = lock_folder(&lock, o->folder);

    if (!status)
        status = track_all(&b);
    if (lock >= 0)
        close(lock);
    av_dict_free(&b.taken);
    return status;
}
