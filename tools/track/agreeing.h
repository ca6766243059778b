/*
 * The one set of settings of a batch.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_AGREEING_H
#define LFV_TOOLS_TRACK_AGREEING_H

#include "fingerprint.h"
#include "options.h"

/**
 * Takes those that the folder has from a run with the same options, or else chooses and stores
 * them. If no video can give any, they are those of the options.
 * @param signature gets a fingerprint of the settings and the options
 */
Status agree_on_settings(Settings *settings, Fingerprint *signature, const Options *options);

#endif /* LFV_TOOLS_TRACK_AGREEING_H */
