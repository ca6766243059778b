/*
 * Knows a recording by its contents, since labs use one name for many, and move their files.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_FINGERPRINT_H
#define LFV_TOOLS_TRACK_FINGERPRINT_H

typedef struct Fingerprint {
    char text[33]; ///< hexadecimal; empty if nothing has that name
} Fingerprint;

Fingerprint fingerprint_of_text(const char *text);

/** Of a file, or of all that a folder, a glob or a numbered pattern names. It reads a few megabytes
 * at most. */
Fingerprint fingerprint_of(const char *name);

#endif /* LFV_TOOLS_TRACK_FINGERPRINT_H */
