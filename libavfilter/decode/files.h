/*
 * The files that a folder, a glob or a numbered pattern stands for, in the order of recording.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_DECODE_FILES_H
#define LFV_FILTER_DECODE_FILES_H

#include <stdint.h>

typedef struct LFVFile {
    char *name;
    int64_t number; ///< the one in its name, or its place in the list where that makes no series
    int is_taken;   ///< it has been read as a part of an earlier file's recording
} LFVFile;

typedef struct LFVFileList {
    LFVFile *files;
    int count;      ///< 0 if the name stands for itself
    int64_t step;   ///< from one number to the next, where none is missing
    int is_pattern; ///< the user has said where the number is
} LFVFileList;

/**
 * Fills a zeroed list, which must be freed even if this fails. It logs why it fails.
 * @param least the lowest number that a pattern is to take
 */
int ff_lfv_list_files(void *log, LFVFileList *list, const char *name, int64_t least);
void ff_lfv_free_files(LFVFileList *list);

/** Marks files as taken. Their names, each followed by a slash, are in the folder of a listed one.
 */
int ff_lfv_take_files(LFVFileList *list, const char *beside, const char *names);

/** Whether its extension is that of a format with one picture in a file. */
int ff_lfv_is_named_as_picture(const char *name);

#endif /* LFV_FILTER_DECODE_FILES_H */
