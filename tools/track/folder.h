/*
 * The folder of one video's results. They are written to a hidden folder inside it, and take their
 * places together when all are complete.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_FOLDER_H
#define LFV_TOOLS_TRACK_FOLDER_H

#include "fingerprint.h"
#include "options.h"

enum Result {
    RESULT_TRACK,
    RESULT_SUMMARY,
    RESULT_MARKED,
    RESULT_PATHS,
    RESULT_REPORT,
    RESULT_BACKGROUND,
    RESULT_ARENAS,
    RESULT_REFERENCE,
    NB_RESULTS,
    SCRATCH_STATS = NB_RESULTS,
    SCRATCH_ROWS,
    SCRATCH_RECEIPT,
    NB_FILES,
};

/** Says whose results a folder has. */
typedef struct Receipt {
    Fingerprint video;
    Fingerprint settings; ///< of a batch; "-" for a single run, and while the results change places
    int nb_doubts;
    char name[4096]; ///< of the video, as it was given
} Receipt;

typedef struct Folder {
    char *path, *hidden;
    char *drafts[NB_FILES]; ///< the paths to write to
    int lock;
    int is_new; ///< this run has made it
} Folder;

/** Returns 0, and a receipt of empty strings, if the folder has none. */
int receipt_read(Receipt *receipt, const char *folder);

/** The path of a result, which the caller frees with av_free(). */
char *result_path(const char *folder, enum Result result);

int has_foreign_results(const char *folder, const Fingerprint *video, const Options *options);

/** Fails if the results would replace an input, or without --force those of another video. */
Status folder_check(const char *folder, const Receipt *receipt, const Options *options);

/** From now on, an exit or a signal that ends the program removes the drafts of the open folder. */
void remove_drafts_at_any_end(void);

/** Makes and locks it. One may be open at a time, and must be closed even if this fails. */
Status folder_open(Folder *folder, const char *path);

/** Puts the drafts in the places of the earlier results. */
Status folder_publish(const Folder *folder, const Receipt *receipt, const Options *options);
void folder_close(Folder *folder);

#endif /* LFV_TOOLS_TRACK_FOLDER_H */
