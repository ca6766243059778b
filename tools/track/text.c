/*
 * Quoting for graphs, shells, spreadsheets and pages.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "text.h"

#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-"

void text_begin(AVBPrint *text)
{
    av_bprint_init(text, 0, AV_BPRINT_SIZE_UNLIMITED);
}

char *text_end(AVBPrint *text)
{
    char *string = NULL;

    if (av_bprint_is_complete(text))
        av_bprint_finalize(text, &string);
    return must(string);
}

/* It is read twice: by the graph, and then by the filter. */
void print_path_in_graph(AVBPrint *text, const char *path)
{
    char *value = NULL;

    if (av_escape(&value, path, ":=", AV_ESCAPE_MODE_BACKSLASH, 0) < 0)
        die("Out of memory");
    av_bprintf(text, "%s", *path == '/' || av_strstart(path, "./", NULL) ? "" : "./");
    av_bprint_escape(text, value, "[],;", AV_ESCAPE_MODE_BACKSLASH, 0);
    av_free(value);
}

void print_shell_word(AVBPrint *text, const char *word)
{
    if (word[strspn(word, PLAIN_CHARACTERS)])
        av_bprint_escape(text, word, NULL, AV_ESCAPE_MODE_QUOTE, 0);
    else
        av_bprintf(text, "%s", word);
}

/* With ./ before it, a name that starts as a formula does still leads to its file. */
void print_path_in_csv(AVBPrint *text, const char *path)
{
    av_bprintf(text, "\"%s", strchr("=+-@\t\r\n ", *path) ? "./" : "");
    for (; *path; path++)
        av_bprint_chars(text, *path, *path == '"' ? 2 : 1);
    av_bprintf(text, "\"");
}

void print_in_html(AVBPrint *text, const char *words)
{
    av_bprint_escape(text, words, NULL, AV_ESCAPE_MODE_XML,
                     AV_ESCAPE_FLAG_XML_SINGLE_QUOTES | AV_ESCAPE_FLAG_XML_DOUBLE_QUOTES);
}
