/*
 * Users' text, quoted so that it stays text wherever it goes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_TEXT_H
#define LFV_TOOLS_TRACK_TEXT_H

#include <libavutil/avstring.h>
#include <libavutil/avutil.h>
#include <libavutil/bprint.h>
#include <libavutil/mem.h>

#include "console.h"

/** A new string, which the caller frees with av_free(). */
#define text_of(...) ((char *)must(av_asprintf(__VA_ARGS__)))

/** Starts a text without a limit. */
void text_begin(AVBPrint *text);

/** Returns its string, which the caller frees with av_free(). */
char *text_end(AVBPrint *text);

/** As the value of an option in a filter graph. No name can pass for a protocol or for a pipe. */
void print_path_in_graph(AVBPrint *text, const char *path);

/** As one word of a shell's command. */
void print_shell_word(AVBPrint *text, const char *word);

/** As a cell of a CSV file, which no spreadsheet takes for a formula. */
void print_path_in_csv(AVBPrint *text, const char *path);

/** As the text of an HTML element or attribute. */
void print_in_html(AVBPrint *text, const char *words);

#endif /* LFV_TOOLS_TRACK_TEXT_H */
