/*
 * Joins summaries.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "folder.h"
#include "joining.h"
#include "text.h"

#define FIRST_COLUMN "video,"

Status check_joined_summary(const Options *o)
{
    char *path = result_path(o->folder, RESULT_SUMMARY), start[32] = "";
    FILE *file = fopen(path, "re");
    Status status = STATUS_DONE;

    if (file && fgets(start, sizeof(start), file) &&
        !av_strstart(start, FIRST_COLUMN "id,region,", NULL) && !o->force)
        status = complain(STATUS_ERROR,
                          "'%s' is not the summary of a batch. Name another folder, or give "
                          "--force to replace it.",
                          path);
    if (file)
        fclose(file);
    av_free(path);
    return status;
}

static Status add_summary(AVBPrint *joined, const char *subfolder, const Receipt *receipt)
{
    char *path = result_path(subfolder, RESULT_SUMMARY), line[1024];
    FILE *file = fopen(path, "re");
    const Status status =
        file ? STATUS_DONE
             : complain(STATUS_ERROR, "'%s' cannot be read: %s.", path, strerror(errno));

    for (int is_header = 1; file && fgets(line, sizeof(line), file); is_header = 0) {
        line[strcspn(line, "\r\n")] = 0;
        if (is_header && !joined->len)
            av_bprintf(joined, FIRST_COLUMN "%s,doubts\n", line);
        if (is_header)
            continue;
        print_path_in_csv(joined, receipt->name);
        av_bprintf(joined, ",%s,%d\n", line, receipt->nb_doubts);
    }
    if (file)
        fclose(file);
    av_free(path);
    return status;
}

static Status add_subfolder(AVBPrint *joined, const char *folder, const char *name,
                            const Fingerprint *signature)
{
    char *subfolder = text_of("%s/%s", folder, name);
    Status status = STATUS_DONE;
    Receipt receipt;

    if (*name != '.' && receipt_read(&receipt, subfolder)) {
        if (!strcmp(receipt.settings.text, signature->text))
            status = add_summary(joined, subfolder, &receipt);
        else
            printf("%s was measured with other settings, and is left out of the summary.\n",
                   subfolder);
    }
    av_free(subfolder);
    return status;
}

Status join_summaries(const char *folder, const Fingerprint *signature)
{
    char *path = result_path(folder, RESULT_SUMMARY), *draft = text_of("%s/.summary.new", folder),
         *text;
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, versionsort);
    Status status =
        count < 0 ? complain(STATUS_ERROR, "'%s' cannot be read: %s.", folder, strerror(errno))
                  : STATUS_DONE;
    AVBPrint joined;

    text_begin(&joined);
    for (int i = 0; i < count; i++) {
        status =
            add_subfolder(&joined, folder, entries[i]->d_name, signature) ? STATUS_ERROR : status;
        free(entries[i]);
    }
    text = text_end(&joined);
    if (*text && replace_file(path, draft, text, strlen(text)))
        status = STATUS_ERROR;
    free(entries);
    av_free(path);
    av_free(draft);
    av_free(text);
    return status;
}
