/*
 * Errors: a negative errno value, and a sentence for the user.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BASE_ERROR_H
#define LFV_VISION_BASE_ERROR_H

typedef struct LFVError {
    char text[512];
} LFVError;

/** Writes the message and returns -code. */
int lfv_fail(LFVError *err, int code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif /* LFV_VISION_BASE_ERROR_H */
