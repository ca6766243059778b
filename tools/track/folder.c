/*
 * Guards, locks and replaces results.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files.h"
#include "folder.h"
#include "text.h"

#define RECEIPT ".source"

static const char *const names[NB_FILES] = { "track.csv",  "summary.csv",   "marked.mp4",
                                             "track.png",  "report.html",   "background.png",
                                             "arenas.png", "reference.png", "stats.csv",
                                             "rows",       RECEIPT };

static const int ending_signals[] = { SIGHUP, SIGINT, SIGPIPE, SIGTERM };

static const Folder *volatile open_folder;
/* While the results change places, a signal waits. */
static volatile sig_atomic_t is_publishing, postponed_signal;

int receipt_read(Receipt *receipt, const char *folder)
{
    char *path = text_of("%s/" RECEIPT, folder), doubts[16];
    FILE *file = fopen(path, "re");
    int is_read;

    *receipt = (Receipt){ 0 };
    is_read = file &&
              fscanf(file, "%32s %32s %15s%*c", receipt->video.text, receipt->settings.text,
                     doubts) == 3 &&
              fread(receipt->name, 1, sizeof(receipt->name) - 1, file) > 0;
    if (is_read)
        receipt->nb_doubts = (int)strtol(doubts, NULL, 10);
    else
        *receipt = (Receipt){ 0 };
    if (file)
        fclose(file);
    av_free(path);
    return is_read;
}

static Status write_receipt(const Folder *f, const Receipt *receipt, const char *settings)
{
    char *text =
        text_of("%s %s %d\n%s", receipt->video.text, settings, receipt->nb_doubts, receipt->name);
    char *path = text_of("%s/" RECEIPT, f->path);
    const Status status = replace_file(path, f->drafts[SCRATCH_RECEIPT], text, strlen(text));

    av_free(text);
    av_free(path);
    return status;
}

char *result_path(const char *folder, enum Result result)
{
    return text_of("%s/%s", folder, names[result]);
}

/* The user may have retouched the background or the arenas of an earlier run, and given them back.
 */
static int is_given_back(const char *path, enum Result result, const Options *o)
{
    return is_same_file(path, result == RESULT_BACKGROUND ? o->background_file
                              : result == RESULT_ARENAS   ? o->arenas_file
                                                          : NULL);
}

static const char *find_foreign(const char *folder, const Fingerprint *video, const Options *o)
{
    const char *found = NULL;
    Receipt receipt;

    if (receipt_read(&receipt, folder) && !strcmp(receipt.video.text, video->text))
        return NULL;
    for (int i = 0; !found && i < NB_RESULTS; i++) {
        char *path = result_path(folder, i);
        struct stat info;

        found = !stat(path, &info) && info.st_size && !is_given_back(path, i, o) ? names[i] : NULL;
        av_free(path);
    }
    return found;
}

int has_foreign_results(const char *folder, const Fingerprint *video, const Options *o)
{
    return !!find_foreign(folder, video, o);
}

static const char *find_overwritten(const char *folder, const char *video, const Options *o)
{
    const char *const inputs[] = { video, o->background_file, o->arenas_file, o->zones_file };
    const char *found = is_same_file(folder, video) ? video : NULL;

    for (int i = 0; i < NB_RESULTS; i++) {
        char *path = result_path(folder, i);

        for (int k = 0; k < LFV_COUNT(inputs) && !is_given_back(path, i, o); k++)
            found = is_same_file(path, inputs[k]) ? inputs[k] : found;
        av_free(path);
    }
    return found;
}

Status folder_check(const char *folder, const Receipt *receipt, const Options *o)
{
    const char *overwritten = find_overwritten(folder, receipt->name, o);
    const char *foreign = o->force ? NULL : find_foreign(folder, &receipt->video, o);
    Receipt other;

    if (overwritten)
        return complain(
            STATUS_ERROR,
            "'%s' would be overwritten, or mixed with the results. Name another folder.",
            overwritten);
    if (!foreign)
        return STATUS_DONE;
    receipt_read(&other, folder);
    return complain(
        STATUS_ERROR,
        "'%s' has the %s of another video%s%s. Name another folder, or give --force to replace it.",
        folder, foreign, *other.name ? ", " : "", other.name);
}

/* A signal handler calls this, so it allocates nothing. */
static void remove_drafts(const Folder *f)
{
    for (int i = 0; i < NB_FILES; i++)
        unlink(f->drafts[i]);
    rmdir(f->hidden);
    if (f->is_new)
        rmdir(f->path);
}

static void remove_open_drafts(void)
{
    if (open_folder)
        remove_drafts(open_folder);
}

static void end_by_signal(int number)
{
    postponed_signal = number;
    if (is_publishing)
        return;
    remove_open_drafts();
    /* A process takes a while to end, and the run that replaces this one may be starting. */
    if (open_folder)
        close(open_folder->lock);
    signal(number, SIG_DFL);
    raise(number);
}

void remove_drafts_at_any_end(void)
{
    atexit(remove_open_drafts);
    /* A signal that is ignored, as under nohup, stays so. */
    for (int i = 0; i < LFV_COUNT(ending_signals); i++)
        if (signal(ending_signals[i], end_by_signal) == SIG_IGN)
            signal(ending_signals[i], SIG_IGN);
}

Status folder_open(Folder *f, const char *path)
{
    *f = (Folder){ text_of("%s", path), text_of("%s/.unfinished", path), .lock = -1,
                   .is_new = access(path, F_OK) < 0 };
    for (int i = 0; i < NB_FILES; i++)
        f->drafts[i] = text_of("%s/%s", f->hidden, names[i]);
    if (lock_folder(&f->lock, path))
        return STATUS_ERROR;
    open_folder = f;
    /* A run that was killed has left its own. */
    for (int i = 0; i < NB_FILES; i++)
        unlink(f->drafts[i]);
    return make_folder(f->hidden);
}

static Status move_draft(const Folder *f, enum Result result, const Options *o)
{
    char *path = result_path(f->path, result);
    Status status = STATUS_DONE;

    /* What this run has not written must not be left from an earlier one. */
    if (!is_given_back(path, result, o) &&
        (access(f->drafts[result], F_OK) ? unlink(path) && errno != ENOENT
                                         : rename(f->drafts[result], path)))
        status = complain(STATUS_ERROR, "'%s' cannot be replaced: %s.", path, strerror(errno));
    av_free(path);
    return status;
}

Status folder_publish(const Folder *f, const Receipt *receipt, const Options *o)
{
    Status status;

    is_publishing = 1;
    status = write_receipt(f, receipt, "-");
    for (int i = 0; !status && i < NB_RESULTS; i++)
        status = move_draft(f, i, o);
    if (!status)
        status = write_receipt(f, receipt, receipt->settings.text);
    is_publishing = 0;
    if (postponed_signal)
        end_by_signal(postponed_signal);
    return status;
}

void folder_close(Folder *f)
{
    if (open_folder == f)
        remove_drafts(f);
    open_folder = NULL;
    if (f->lock >= 0)
        close(f->lock);
    for (int i = 0; i < NB_FILES; i++)
        av_freep(&f->drafts[i]);
    av_freep(&f->path);
    av_freep(&f->hidden);
}
