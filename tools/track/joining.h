/*
 * The summary of a batch.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_JOINING_H
#define LFV_TOOLS_TRACK_JOINING_H

#include "fingerprint.h"
#include "options.h"

/** Fails if the folder has a summary.csv of another kind, unless the options say --force. */
Status check_joined_summary(const Options *options);

/**
 * Joins the summaries of all subfolders that were measured with these settings, in this run or an
 * earlier one. Each row starts with its video, and ends with the number of that video's doubts.
 */
Status join_summaries(const char *folder, const Fingerprint *signature);

#endif /* LFV_TOOLS_TRACK_JOINING_H */
