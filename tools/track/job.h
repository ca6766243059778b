/*
 * One video, from its sample to its results.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_JOB_H
#define LFV_TOOLS_TRACK_JOB_H

#include "folder.h"

/** Fills in the name and the fingerprint of a receipt, for a single run. It fails unless the video
 * is a file or several. */
Status identify_video(Receipt *receipt, const char *video);

/** Only chooses the settings. */
Status survey_video(Settings *chosen, const char *video, const Options *options);

/** @param receipt names the video, and gets the number of doubts */
Status track_video(Receipt *receipt, const char *folder, const Settings *settings,
                   const Options *options);

/** A video's name without its folders and its extension. The caller frees it with av_free(). */
char *stem_of(const char *video);

#endif /* LFV_TOOLS_TRACK_JOB_H */
