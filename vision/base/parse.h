/*
 * Option values that FFmpeg has no type for. Nothing here depends on the locale.
 * Each error names the option and what it allows.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BASE_PARSE_H
#define LFV_VISION_BASE_PARSE_H

#include "common.h"
#include "error.h"

#define LFV_MAX_MASK 255

typedef struct LFVMask {
    int w, h;
    uint8_t set[LFV_MAX_MASK][LFV_MAX_MASK]; ///< [y][x]
} LFVMask;

/** Reads from 1 to max finite numbers, separated by | or spaces, and returns their count. */
int lfv_parse_list(const char *option, const char *text, double *values, int max, LFVError *err);

/** Reads N or WxH, each from 1 to max. */
int lfv_parse_size(const char *option, const char *text, int *w, int *h, int max, LFVError *err);

/** Reads rows of 0 and 1. */
int lfv_parse_mask(const char *option, const char *text, LFVMask *mask, LFVError *err);

/** Whether text is word, apart from case and the spaces around it. */
int lfv_is_word(const char *text, const char *word);

#endif /* LFV_VISION_BASE_PARSE_H */
