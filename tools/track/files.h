/*
 * Files and folders. Each function that can fail says why.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_FILES_H
#define LFV_TOOLS_TRACK_FILES_H

#include <stddef.h>

#include "console.h"

/** Either path may be NULL, which is no file. */
int is_same_file(const char *a, const char *b);

/** With those above it. It may be there already. */
Status make_folder(const char *path);

/** Makes a folder, and keeps other runs out of it until the descriptor is closed. */
Status lock_folder(int *lock, const char *path);

Status write_file(const char *path, const void *data, size_t size);

/** Writes a draft, and puts it in the file's place in one step. */
Status replace_file(const char *path, const char *draft, const void *data, size_t size);

#endif /* LFV_TOOLS_TRACK_FILES_H */
